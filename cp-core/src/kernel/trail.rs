//! The trail: every change since the root, in order, with its reason.

use super::{Atom, Claim, Lit, Signed};

/// A place on the trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position(pub u32);

impl Position {
    /// Before every event: the place of whatever holds at the root. The trail keeps a blank there.
    pub const ROOT: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What it takes to rebuild the explanation of a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// Also stands for any reason that nobody will ask for.
    Decision,
    /// A binary clause, whose other literal is the negation of this one.
    Implied(Lit),
    /// A longer clause, which implies its first literal.
    Clause(u32),
    /// A difference constraint moved a bound.
    Edge(u32),
    /// A difference constraint cannot hold, so its guard is false.
    EdgeBroken(u32),
    /// The propagator explains it when asked.
    Lazy { propagator: u32, cue: u32 },
    /// The atoms `start..end` of the trail's store.
    Stored { start: u32, end: u32 },
    /// A bound stepped over holes.
    Gap,
    /// This bound passed the value.
    Passed(Signed),
    /// The variable took the value that this literal names.
    Settled(Lit),
    /// The bounds met.
    BoundsMet,
}

impl Reason {
    /// Whether it only restates one domain in other atoms, and owes nothing to a constraint.
    pub fn is_bookkeeping(self) -> bool {
        matches!(self, Self::Gap | Self::Passed(_) | Self::Settled(_) | Self::BoundsMet)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// `signed ≥ value`, up from `old`.
    Bound,
    /// `var ≠ value`, as a new hole.
    Hole,
    /// `var ≠ value`, which the bounds already show.
    Outside,
    /// `var = value`, which the bounds show, or are about to.
    Fixed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub change: Change,
    pub signed: Signed,
    pub value: i64,
    pub old: i64,
    /// The last change to the same bound.
    pub previous: Position,
    /// The literal that is this very change; `Lit::NONE` for a bound of a wider variable.
    pub(super) lit: Lit,
    pub level: u32,
    pub reason: Reason,
}

impl Event {
    /// What became true.
    pub fn atom(&self) -> Atom {
        let claim = match self.change {
            Change::Bound => Claim::AtLeast,
            Change::Hole | Change::Outside => Claim::Unequal,
            Change::Fixed => Claim::Equal,
        };
        Atom { signed: self.signed, claim, value: self.value }
    }
}

/// How long each stack was when a level began.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    pub events: usize,
    pub stored: usize,
    pub trailed: usize,
    pub entailed: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Trail {
    pub events: Vec<Event>,
    pub(super) marks: Vec<Mark>,
    /// By `Signed`: the last change to that bound.
    pub(super) latest: Vec<Position>,
    /// The atoms of stored reasons.
    pub(super) stored: Vec<Atom>,
}

impl Default for Trail {
    fn default() -> Self {
        let blank = Event {
            change: Change::Bound,
            signed: Signed(0),
            value: 0,
            old: i64::MIN,
            previous: Position::ROOT,
            lit: Lit::NONE,
            level: 0,
            reason: Reason::Decision,
        };
        Self { events: vec![blank], marks: Vec::new(), latest: Vec::new(), stored: Vec::new() }
    }
}

impl Trail {
    /// The number of decisions in force.
    #[inline]
    pub fn level(&self) -> usize {
        self.marks.len()
    }

    /// Where the next event will go.
    #[inline]
    pub fn end(&self) -> Position {
        Position(self.events.len() as u32)
    }

    /// The first event of a level, from 1.
    #[inline]
    pub fn start_of(&self, level: usize) -> Position {
        Position(self.marks[level - 1].events as u32)
    }

    /// The event that first made `signed ≥ value` true, which it must be.
    #[inline]
    pub fn first_reaching(&self, signed: Signed, value: i64) -> Position {
        let mut at = self.latest[signed.index()];
        while self[at].old >= value {
            at = self[at].previous;
        }
        at
    }

    /// How often the bound of this event has moved since.
    pub fn changes_after(&self, at: Position) -> usize {
        let latest = self.latest[self[at].signed.index()];
        let chain = std::iter::successors(Some(latest), |&later| Some(self[later].previous));
        chain.take_while(|&later| later > at).count()
    }
}

impl std::ops::Index<Position> for Trail {
    type Output = Event;

    #[inline]
    fn index(&self, at: Position) -> &Event {
        &self.events[at.index()]
    }
}

#[test]
fn the_hot_types_stay_small() {
    assert_eq!((size_of::<Event>(), size_of::<Atom>(), size_of::<Lit>()), (48, 16, 4));
}
