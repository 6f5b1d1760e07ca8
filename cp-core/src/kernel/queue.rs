//! Who waits for which change, and who runs next.

use std::collections::VecDeque;

use super::{Priority, Signed, VarId};

#[derive(Clone, Copy, Debug)]
pub(super) struct Waker {
    pub propagator: u32,
    pub tag: u32,
}

impl Waker {
    pub const UNTAGGED: u32 = u32::MAX;
}

/// A change to one variable that propagators can wait for.
#[derive(Clone, Copy)]
pub(super) struct Channel(usize);

impl Channel {
    #[inline]
    pub fn bound(signed: Signed) -> Self {
        Self(signed.var().index() * 4 + usize::from(signed.is_negated()))
    }

    #[inline]
    pub fn fix(var: VarId) -> Self {
        Self(var.index() * 4 + 2)
    }

    #[inline]
    pub fn hole(var: VarId) -> Self {
        Self(var.index() * 4 + 3)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Idle,
    Queued,
    /// Its constraint holds whatever happens, until the search backtracks.
    Entailed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum EdgeState {
    NoEdges,
    Idle,
    Queued,
}

#[derive(Debug, Default)]
pub(super) struct Queue {
    wakers: Vec<Vec<Waker>>,
    waiting: Waiting,
    pub entailed: Vec<u32>,
    /// Bounds whose difference constraints have not yet seen their last move.
    raised: VecDeque<Signed>,
    edge_states: Vec<EdgeState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    CheapestFirst,
    DearestFirst,
}

/// One for each priority.
const LANES: usize = 4;

#[derive(Clone, Copy, Debug)]
struct Link {
    /// The link after it in its lane, unless it is the last.
    next: u32,
    state: State,
    priority: Priority,
}

/// Each lane is a linked list, which a propagator can join without a branch. Whether it is already
/// queued is a coin toss that a processor would often guess wrong.
#[derive(Debug)]
struct Waiting {
    /// The heads of the lanes, and then the propagators.
    links: Vec<Link>,
    tails: [u32; LANES],
    /// By propagator: the tags of the changes that it has not yet read.
    changes: Vec<Vec<u32>>,
}

impl Default for Waiting {
    fn default() -> Self {
        let head = Link { next: 0, state: State::Idle, priority: Priority::Last };
        let tails = std::array::from_fn(|lane| lane as u32);
        Self { links: vec![head; LANES], tails, changes: Vec::new() }
    }
}

impl Waiting {
    #[inline(always)]
    fn wake(&mut self, Waker { propagator, tag }: Waker) {
        let at = propagator + LANES as u32;
        let link = &mut self.links[at as usize];
        if tag != Waker::UNTAGGED && link.state != State::Entailed {
            self.changes[propagator as usize].push(tag);
        }
        let (joins, tail) = (link.state == State::Idle, &mut self.tails[link.priority as usize]);
        link.state = link.state.max(State::Queued);
        self.links[*tail as usize].next = at;
        *tail = std::hint::select_unpredictable(joins, at, *tail);
    }

    #[inline(always)]
    fn pop(&mut self, order: Order) -> Option<u32> {
        let mut lanes = (0..LANES).filter(|&lane| self.tails[lane] != lane as u32);
        let lane = if order == Order::CheapestFirst { lanes.next() } else { lanes.next_back() }?;
        let (first, tail) = (self.links[lane].next, &mut self.tails[lane]);
        self.links[lane].next = self.links[first as usize].next;
        *tail = std::hint::select_unpredictable(first == *tail, lane as u32, *tail);
        Some(first - LANES as u32)
    }

    #[inline]
    fn state(&self, propagator: u32) -> State {
        self.links[propagator as usize + LANES].state
    }

    #[inline]
    fn set_state(&mut self, propagator: u32, state: State) {
        self.links[propagator as usize + LANES].state = state;
    }
}

impl Queue {
    pub fn add_var(&mut self) {
        self.wakers.resize_with(self.wakers.len() + 4, Vec::new);
        self.edge_states.extend([EdgeState::NoEdges; 2]);
    }

    pub fn add_propagator(&mut self, priority: Priority) {
        self.waiting.links.push(Link { next: 0, state: State::Idle, priority });
        self.waiting.changes.push(Vec::new());
    }

    pub fn subscribe(&mut self, channel: Channel, waker: Waker) {
        self.wakers[channel.0].push(waker);
    }

    pub fn subscribe_edges(&mut self, signed: Signed) {
        if self.edge_states[signed.index()] == EdgeState::NoEdges {
            self.edge_states[signed.index()] = EdgeState::Idle;
        }
        self.wake_edges(signed);
    }

    #[inline]
    pub fn wake(&mut self, waker: Waker) {
        self.waiting.wake(waker);
    }

    #[inline(always)]
    pub fn notify(&mut self, channel: Channel) {
        for &waker in &self.wakers[channel.0] {
            self.waiting.wake(waker);
        }
    }

    #[inline]
    pub fn notify_bound(&mut self, signed: Signed) {
        self.notify(Channel::bound(signed));
        self.wake_edges(signed);
    }

    #[inline]
    fn wake_edges(&mut self, signed: Signed) {
        if self.edge_states[signed.index()] == EdgeState::Idle {
            self.edge_states[signed.index()] = EdgeState::Queued;
            self.raised.push_back(signed);
        }
    }

    #[inline]
    pub fn next_raised(&mut self) -> Option<Signed> {
        let signed = self.raised.pop_front()?;
        self.edge_states[signed.index()] = EdgeState::Idle;
        Some(signed)
    }

    /// The next to run. It cannot be queued again until it is released.
    #[inline(always)]
    pub fn next_propagator(&mut self, order: Order) -> Option<u32> {
        self.waiting.pop(order)
    }

    #[inline]
    pub fn release(&mut self, propagator: u32) {
        if self.is_queued(propagator) {
            self.waiting.set_state(propagator, State::Idle);
        }
    }

    #[inline]
    pub fn changes(&mut self, propagator: u32) -> &mut Vec<u32> {
        &mut self.waiting.changes[propagator as usize]
    }

    #[inline]
    pub fn mark_entailed(&mut self, propagator: u32) {
        self.waiting.set_state(propagator, State::Entailed);
        self.entailed.push(propagator);
    }

    #[inline]
    pub fn is_queued(&self, propagator: u32) -> bool {
        self.waiting.state(propagator) == State::Queued
    }

    #[inline]
    pub fn is_entailed(&self, propagator: u32) -> bool {
        self.waiting.state(propagator) == State::Entailed
    }

    /// Drops all waiting work, and brings back all but the first `entailed` entailed propagators.
    pub fn reset(&mut self, entailed: usize) {
        while self.next_raised().is_some() {}
        while let Some(propagator) = self.next_propagator(Order::CheapestFirst) {
            self.release(propagator);
            self.changes(propagator).clear();
        }
        for propagator in self.entailed.drain(entailed..) {
            self.waiting.set_state(propagator, State::Idle);
        }
    }
}
