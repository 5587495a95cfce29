// A worker thread that forgets each job's receipt.
use std::{mem, thread, time::Duration};

fn keep_receipt(job: &[u8]) {
    mem::forget(job.to_vec());
}

fn run_jobs() {
    for number in 0..400 {
        let job = vec![number as u8; 3000];
        keep_receipt(&job);
        thread::sleep(Duration::from_millis(5));
    }
}

fn main() {
    thread::spawn(run_jobs).join().unwrap();
}
