// As timer.h, for long enough that the best pass is a warmed-up one.
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;

final class main__ {
    public static void main(String[] args) throws java.io.IOException {
        byte[] bytes = Files.readAllBytes(Paths.get("knn.bin"));
        DoubleBuffer values = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asDoubleBuffer();
        double[][] samples = new double[values.remaining() / knn.N_FEATURES][knn.N_FEATURES];
        for (double[] sample : samples) {
            values.get(sample);
        }
        knn.predict(samples[0]); // loads the class
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long best = Long.MAX_VALUE, sum = 0;
        for (long end = clock.getCurrentThreadCpuTime() + 600_000_000L, now = 0; now < end;) {
            long start = clock.getCurrentThreadCpuTime();
            sum = 0;
            for (double[] sample : samples) {
                knn.Prediction answer = knn.predict(sample);
                sum += 8L * answer.cls + answer.votes;
            }
            now = clock.getCurrentThreadCpuTime();
            best = Math.min(best, now - start);
        }
        System.out.println((double) best / samples.length + " " + sum);
    }
}
