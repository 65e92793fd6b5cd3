//! The limits on one evaluation, and how running into one is reported.

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::plan::Plan;
use super::{Error, Options};

/// Why work stops early.
pub enum Halt {
    /// The caller has all that it asked for. Whoever asked catches this.
    Satisfied,
    Failed(Box<Failure>),
}

pub struct Failure {
    error: Error,
    /// Of the plans that were running, the one that had done the most work.
    busiest: Option<Rc<Plan>>,
}

pub type Flow = Result<(), Halt>;

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(Box::new(Failure { error, busiest: None }))
    }
}

impl Halt {
    pub fn passing_through(mut self, plan: &Rc<Plan>) -> Halt {
        if let Halt::Failed(failure) = &mut self
            && failure.busiest.as_ref().is_none_or(|busiest| busiest.work.get() < plan.work.get())
        {
            failure.busiest = Some(plan.clone());
        }
        self
    }

    pub fn into_error(self) -> Error {
        let Halt::Failed(failure) = self else { unreachable!("whoever can be satisfied catches it") };
        match *failure {
            Failure { error: Error { message, span: None, help }, busiest: Some(plan) } => Error {
                message: format!("{message} in {}", plan.clause.name),
                span: Some(plan.clause.span.clone()),
                help,
            },
            Failure { error, .. } => error,
        }
    }
}

/// Treats being satisfied as finishing.
pub fn finished(flow: Flow) -> Flow {
    if let Err(Halt::Satisfied) = flow { Ok(()) } else { flow }
}

/// Fits the smallest main thread of any platform.
const STACK_BYTES: usize = 800 << 10;
const TICKS_BETWEEN_CLOCK_READS: u64 = 256;
const RUNAWAY: &str = "look for conditions that share no variable, or for recursion that keeps making new values";

#[derive(Clone)]
pub struct Budget<'a> {
    started: Instant,
    time_limit: Option<Duration>,
    memory_limit: usize,
    cancelled: Option<&'a AtomicBool>,
    bytes: usize,
    ticks: u64,
    stack_base: usize,
}

impl<'a> Budget<'a> {
    pub fn new(options: &Options<'a>) -> Budget<'a> {
        let Options { time_limit, memory_limit, cancelled, .. } = *options;
        Budget { started: Instant::now(), time_limit, memory_limit, cancelled, bytes: 0, ticks: 0, stack_base: 0 }
    }

    pub fn start(&mut self) {
        self.stack_base = stack_position();
        self.ticks = self.ticks.next_multiple_of(TICKS_BETWEEN_CLOCK_READS);
    }

    /// Called for each small piece of work.
    #[inline]
    pub fn tick(&mut self) -> Flow {
        let is_due = self.ticks.is_multiple_of(TICKS_BETWEEN_CLOCK_READS);
        self.ticks += 1;
        if is_due || self.stack_base.abs_diff(stack_position()) > STACK_BYTES { self.check() } else { Ok(()) }
    }

    #[cold]
    fn check(&mut self) -> Flow {
        if self.stack_base.abs_diff(stack_position()) > STACK_BYTES {
            let help = "write a long chain of relations as one recursive relation";
            return Err(Error::unplaced("rules are nested too deeply").with_help(help).into());
        }
        if self.cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Error::unplaced("the query was cancelled").into());
        }
        match self.time_limit {
            Some(limit) if self.started.elapsed() >= limit => {
                let message = format!("the query reached its time limit of {} s", limit.as_secs_f64());
                Err(Error::unplaced(message).with_help(RUNAWAY).into())
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Flow {
        self.bytes += bytes;
        if self.bytes <= self.memory_limit { Ok(()) } else { Err(self.out_of_memory()) }
    }

    pub fn release(&mut self, bytes: usize) {
        self.bytes -= bytes;
    }

    #[cold]
    fn out_of_memory(&self) -> Halt {
        let message = format!("the query reached its memory limit of {} MiB", self.memory_limit >> 20);
        Error::unplaced(message).with_help(RUNAWAY).into()
    }
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}
