//! Where a compile's time went, for `-ftime-report`.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

pub struct Stopwatch {
    last: Cell<Instant>,
    phases: RefCell<Vec<(&'static str, Duration)>>,
}

impl Stopwatch {
    pub fn start() -> Self {
        Stopwatch { last: Cell::new(Instant::now()), phases: RefCell::default() }
    }

    /// Counts the time since the last call towards `phase`.
    pub fn finish(&self, phase: &'static str) {
        let (now, mut phases) = (Instant::now(), self.phases.borrow_mut());
        let time = now - self.last.replace(now);
        match phases.iter_mut().find(|(name, _)| *name == phase) {
            Some((_, total)) => *total += time,
            None => phases.push((phase, time)),
        }
    }

    pub fn report(&self, target: &str) -> String {
        let phases = self.phases.borrow();
        let total: Duration = phases.iter().map(|(_, time)| *time).sum();
        let row = |&(phase, time): &(&str, Duration)| {
            let share = 100.0 * time.div_duration_f64(total);
            format!("\n{:>10.1} ms {share:>4.0}%  {phase}", time.as_secs_f64() * 1e3)
        };
        format!("compiling for {target} took {:.1} ms", total.as_secs_f64() * 1e3)
            + &String::from_iter(phases.iter().map(row))
    }
}
