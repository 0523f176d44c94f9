mod demo;
mod plain;

fn main() {
    let mut u = [0.0; demo::N_FEATURES];
    println!("{} {} {} {}", demo::FEATURE_PETAL_WIDTH, demo::CLASS_SETOSA, plain::K, demo::SAMPLE_TIME);
    for label in (1..).map_while(demo::label) {
        println!("{}", label.bytes().map(|byte| format!("{byte:02x}")).collect::<String>());
    }
    for count in demo::class_votes(&u).unwrap() {
        println!("{count}");
    }
    assert_eq!(demo::predict(&u[1..]), Err(demo::Error::WrongLength));
    assert_eq!(demo::predict(&[0.0, 0.0, f64::NAN]), Err(demo::Error::NotFinite));
    assert_eq!(demo::class_votes(&[0.0, 0.0, -f64::INFINITY]), Err(demo::Error::NotFinite));
    println!("refused\nrefused\nrefused");

    let mut sampler = demo::Sampler::default();
    for line in std::fs::read_to_string("steps.txt").unwrap().lines() {
        let (t, x) = line.split_once(' ').unwrap();
        u[demo::FEATURE_PETAL_WIDTH] = x.parse().unwrap();
        match sampler.step(t.parse().unwrap(), &u) {
            Ok(answer) => println!("{} {}", answer.cls, answer.votes),
            Err(_) => println!("refused"),
        }
    }
}
