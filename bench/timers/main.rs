// As timer.h. Rust's library has no CPU clock, so this borrows C's, which counts microseconds.
mod knn;

extern "C" {
    fn clock() -> std::ffi::c_long;
}

fn main() {
    let now = || unsafe { clock() } as f64;
    let value = |bytes: &[u8]| f64::from_ne_bytes(bytes.try_into().unwrap());
    let samples: Vec<f64> = std::fs::read("knn.bin").unwrap().chunks_exact(8).map(value).collect();
    let (mut best, mut sum, end) = (f64::MAX, 0, now() + 50_000.0);
    while now() < end {
        let start = now();
        sum = 0;
        for u in std::hint::black_box(&samples).chunks_exact(knn::N_FEATURES) {
            let answer = knn::predict(u).unwrap();
            sum += 8 * i64::from(answer.cls) + i64::from(answer.votes);
        }
        std::hint::black_box(sum);
        best = best.min(now() - start);
    }
    println!("{} {sum}", best * 1000.0 / (samples.len() / knn::N_FEATURES) as f64);
}
