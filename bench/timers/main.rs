// As timer.h, by the wall clock, which is all that Rust's library has.
use std::time::{Duration, Instant};

mod knn;

fn main() {
    let value = |bytes: &[u8]| f64::from_ne_bytes(bytes.try_into().unwrap());
    let samples: Vec<f64> = std::fs::read("knn.bin").unwrap().chunks_exact(8).map(value).collect();
    let (mut best, mut sum, begun) = (Duration::MAX, 0, Instant::now());
    while begun.elapsed() < Duration::from_millis(100) {
        let start = Instant::now();
        sum = 0;
        for u in std::hint::black_box(&samples).chunks_exact(knn::N_FEATURES) {
            let answer = knn::predict(u).unwrap();
            sum += 8 * i64::from(answer.cls) + i64::from(answer.votes);
        }
        best = best.min(start.elapsed());
        std::hint::black_box(sum);
    }
    println!("{} {sum}", best.as_nanos() as f64 / (samples.len() / knn::N_FEATURES) as f64);
}
