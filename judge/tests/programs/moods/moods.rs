// Does as the word in its input says; see tests/cli/languages.rs.
use std::fs;
use std::hint::black_box;

fn filled(mib: usize) -> Vec<u8> {
    black_box(vec![1; mib << 20])
}

fn deep(depth: u32) -> u8 {
    let frame = black_box([0; 200]);
    if depth == 0 { 0 } else { deep(depth - 1) + black_box(&frame)[0] }
}

fn main() {
    let mood = std::io::read_to_string(std::io::stdin()).unwrap();
    match mood.trim() {
        "wrong" => return,
        "crash" => panic!(),
        "spin" => loop {},
        "hog" => (0..1000).for_each(|_| std::mem::forget(filled(1))),
        "vast" => drop(filled(1 << 30)),
        "garbage" => (0..1000).for_each(|_| drop(filled(1))),
        "array" => drop(filled(179)),
        "crowded" => drop((filled(179), (0..600).for_each(|_| drop(filled(1))))),
        "tmp" => fs::write("/tmp/notes", "é").unwrap(),
        "user" => assert_eq!(std::env::var("USER").unwrap(), "judge"),
        "files" => {
            fs::write("a", "notes").and(fs::copy("a", "b")).and(fs::create_dir("in")).unwrap();
            fs::rename("b", "in/c").unwrap();
            let found = fs::read_dir("in").unwrap().next().unwrap().unwrap();
            assert_eq!(found.metadata().unwrap().len(), 5);
        }
        "deep" => drop(deep(100_000)),
        "mixed" => drop((filled(150), deep(100_000))),
        "tempfile" => fs::write(std::env::temp_dir().join("notes"), "é").unwrap(),
        "thread" => {
            let thread = std::thread::Builder::new().stack_size(1 << 30);
            thread.spawn(|| deep(100_000)).unwrap().join().unwrap();
        }
        "idioms" => {
            assert!(cfg!(ONLINE_JUDGE) && option_env!("ONLINE_JUDGE").is_some());
            assert_eq!(fs::read_to_string("/dev/stdin").unwrap(), mood);
        }
        _ => {}
    }
    println!("42");
}
