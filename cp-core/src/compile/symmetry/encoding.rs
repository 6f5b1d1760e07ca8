//! A flat model as a graph with coloured nodes and labelled edges, such that every automorphism
//! turns solutions into solutions of the same cost.
//!
//! A variable with few values has a node for each. Those may change places freely, unless some
//! constraint uses the variable as a number: that makes it *rigid*, and colours them by value.

use std::hash::Hash;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::IntSet;
use crate::flat::{
    Atom, Claim, Flat, FlatTask, Image, Linear, Part, Posted, Primitive, VarId, View,
};
use crate::graph::Graph;
use crate::stop::Stop;

/// A variable with more values than this has no node for each, and is always rigid.
const MOST_LISTED: u64 = if cfg!(any(test, feature = "audit")) { 4 } else { 128 };
/// A model with more nodes or edges than this is not searched for symmetries.
const LARGEST_GRAPH: usize = 1_000_000;

/// One place in the dictionary order of solutions, in which less comes first.
pub(super) struct Digit {
    pub image: Image,
    /// The digit before it decides it.
    pub is_implied: bool,
}

pub(super) struct Encoding {
    /// Each edge is listed both ways.
    pub graph: Graph<u32>,
    pub colours: Vec<u32>,
    /// What the first nodes stand for: the listed values, and the variables that have none.
    pub digits: Vec<Digit>,
}

#[derive(PartialEq, Eq, Hash)]
enum Colour {
    /// A listed value, or the variable that has it. Only a rigid one shows which value it is.
    Value(Option<i64>),
    Listed,
    Wide(IntSet),
    /// A constraint's kind and its constants.
    Constraint(Discriminant<Primitive>, Vec<i128>),
    /// A piece of a constraint, such as a task, or the terms that may share a value.
    Piece,
    /// It never moves.
    Unique(usize),
}

/// The part that one node plays for another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Guard,
    /// One of several whose order does not matter.
    Member,
    Result,
    Position(usize),
    Weight(i128),
}

/// A role, and how the variable or value at the edge's end is read.
#[derive(PartialEq, Eq, Hash)]
enum Label {
    Node(Role),
    NotValue(Role),
    View(Role, bool, i64),
    Atom(Role, bool, Claim, i64),
}

fn intern<T: Eq + Hash>(known: &mut FxHashMap<T, u32>, item: T) -> u32 {
    let next = known.len() as u32;
    *known.entry(item).or_insert(next)
}

struct Encoder<'a> {
    flat: &'a Flat,
    /// By `VarId`: its node, and its listed values with theirs.
    vars: Vec<u32>,
    values: Vec<Vec<(i64, u32)>>,
    is_rigid: Vec<bool>,
    colours: Vec<u32>,
    edges: Vec<(u32, u32, u32)>,
    known_colours: FxHashMap<Colour, u32>,
    known_labels: FxHashMap<Label, u32>,
}

/// Gives `None` if the model is too large, or it is time to stop.
pub(super) fn encode(flat: &Flat, stop: &Stop) -> Option<Encoding> {
    let count = flat.domains.len();
    let listed =
        |domain: &IntSet| if domain.size() <= MOST_LISTED { domain.size() as usize } else { 0 };
    if count + flat.constraints.len() + flat.domains.iter().map(listed).sum::<usize>()
        > LARGEST_GRAPH
    {
        return None;
    }
    let mut encoder = Encoder {
        flat,
        vars: vec![0; count],
        values: vec![Vec::new(); count],
        is_rigid: vec![false; count],
        colours: Vec::new(),
        edges: Vec::new(),
        known_colours: FxHashMap::default(),
        known_labels: FxHashMap::default(),
    };
    let digits = encoder.variables();
    for (at, posted) in flat.constraints.iter().enumerate() {
        encoder.constraint(posted);
        if encoder.edges.len() > 2 * LARGEST_GRAPH || (at % 1024 == 0 && stop.is_due()) {
            return None;
        }
    }
    for &goal in flat.goals.iter().chain(&[View::constant(0)]) {
        let node = encoder.unique();
        encoder.view(node, Role::Result, goal);
    }
    for (values, _) in encoder.values.iter().zip(&encoder.is_rigid).filter(|var| *var.1) {
        for &(value, node) in values {
            encoder.colours[node as usize] =
                intern(&mut encoder.known_colours, Colour::Value(Some(value)));
        }
    }
    let graph = Graph::new(encoder.colours.len(), &encoder.edges);
    Some(Encoding { graph, colours: encoder.colours, digits })
}

impl Encoder<'_> {
    fn node(&mut self, colour: Colour) -> u32 {
        self.colours.push(intern(&mut self.known_colours, colour));
        self.colours.len() as u32 - 1
    }

    fn unique(&mut self) -> u32 {
        self.node(Colour::Unique(self.colours.len()))
    }

    fn join(&mut self, a: u32, b: u32, label: Label) {
        let label = intern(&mut self.known_labels, label);
        self.edges.extend([(a, b, label), (b, a, label)]);
    }

    fn piece(&mut self, whole: u32) -> u32 {
        let piece = self.node(Colour::Piece);
        self.join(whole, piece, Label::Node(Role::Member));
        piece
    }

    /// The most constrained variables lead the order, since fixing them prunes most. An integer
    /// prefers its least value, as the search does, and a Boolean to be true.
    fn variables(&mut self) -> Vec<Digit> {
        let mut degrees = vec![0_usize; self.vars.len()];
        for posted in &self.flat.constraints {
            let mut scope = Vec::new();
            posted.clone().for_each_var(|var| scope.push(var));
            scope.iter().for_each(|var| degrees[var.index()] += scope.len().saturating_sub(2));
        }
        let mut order: Vec<_> = (0..self.vars.len()).collect();
        order.sort_by_key(|&var| std::cmp::Reverse(degrees[var]));
        let mut digits = Vec::new();
        for &var in &order {
            let (domain, x) = (&self.flat.domains[var], View::from(VarId(var as u32)));
            if domain.size() > MOST_LISTED {
                self.vars[var] = self.node(Colour::Wide(domain.clone()));
                digits.push(Digit { image: Image::View(x), is_implied: false });
                continue;
            }
            let mut values: Vec<_> = domain.iter().collect();
            if values == [0, 1] {
                values.reverse();
            }
            for (at, &value) in values.iter().enumerate() {
                let node = self.node(Colour::Value(None));
                self.values[var].push((value, node));
                let is_implied = at + 1 == values.len();
                digits.push(Digit { image: Image::Truth(x.differs_from(value)), is_implied });
            }
        }
        for var in order {
            if !self.values[var].is_empty() {
                self.vars[var] = self.node(Colour::Listed);
                for at in 0..self.values[var].len() {
                    self.join(self.vars[var], self.values[var][at].1, Label::Node(Role::Member));
                }
            }
        }
        digits
    }

    fn view(&mut self, node: u32, role: Role, view: View) {
        let var = view.var().index();
        self.is_rigid[var] = true;
        self.join(node, self.vars[var], Label::View(role, view.signed.is_negated(), view.offset));
    }

    fn views<'v>(&mut self, node: u32, role: Role, views: impl IntoIterator<Item = &'v View>) {
        views.into_iter().for_each(|&view| self.view(node, role, view));
    }

    fn atom(&mut self, node: u32, role: Role, atom: Atom) {
        let var = atom.var().index();
        let only = |truth: bool| {
            let mut values = self.values[var].iter().filter(|value| atom.admits(value.0) == truth);
            values.next().filter(|_| values.next().is_none()).map(|value| value.1)
        };
        match (only(true), only(false)) {
            (Some(value), _) => self.join(node, value, Label::Node(role)),
            (_, Some(value)) => self.join(node, value, Label::NotValue(role)),
            _ => {
                self.is_rigid[var] = true;
                let label = Label::Atom(role, atom.signed.is_negated(), atom.claim, atom.value);
                self.join(node, self.vars[var], label);
            }
        }
    }

    /// The node of a constraint that has this guard, kind and constants.
    fn hub(&mut self, posted: &Posted, constants: impl IntoIterator<Item = i128>) -> u32 {
        let kind = discriminant(&posted.primitive);
        let hub = self.node(Colour::Constraint(kind, constants.into_iter().collect()));
        if posted.guard != Atom::TRUE {
            self.atom(hub, Role::Guard, posted.guard);
        }
        hub
    }

    fn are_listed<'v>(&self, views: impl IntoIterator<Item = &'v View>) -> bool {
        views.into_iter().all(|view| !self.values[view.var().index()].is_empty())
    }

    /// Each value of each term, with its node and the term's role, by ascending value.
    fn uses(&self, terms: impl Iterator<Item = (View, Role)>) -> Vec<(i64, u32, Role)> {
        let uses = terms.flat_map(|(term, role)| {
            self.values[term.var().index()]
                .iter()
                .map(move |&(v, node)| (term.value_at(v), node, role))
        });
        let mut uses: Vec<_> = uses.collect();
        uses.sort_by_key(|used| used.0);
        uses
    }

    /// A piece that is joined to the uses of one value.
    fn group(&mut self, hub: u32, uses: &[(i64, u32, Role)], value: i64) -> u32 {
        let piece = self.piece(hub);
        let first = uses.partition_point(|used| used.0 < value);
        for &(_, node, role) in uses[first..].iter().take_while(|used| used.0 == value) {
            self.join(piece, node, Label::Node(role));
        }
        piece
    }

    /// For a constraint that cares only which of the terms have the same value.
    fn groups(&mut self, hub: u32, terms: &[View], except: &IntSet) {
        let uses = self.uses(terms.iter().map(|&term| (term, Role::Member)));
        for same in uses.chunk_by(|a, b| a.0 == b.0).filter(|same| !except.contains(same[0].0)) {
            self.group(hub, same, same[0].0);
        }
    }

    /// A variable with two values is read as the truth of its greater one, so it is not rigid.
    fn linear(&mut self, posted: &Posted, linear: &Linear) {
        let (mut constant, mut flags, mut numbers) = (linear.constant, Vec::new(), Vec::new());
        for &(weight, x) in &linear.terms {
            let weight = i128::from(weight);
            if let [a, b] = self.values[x.var().index()][..] {
                let [a, b] = [a, b].map(|(value, node)| (i128::from(x.orient(value)), node));
                let (low, high) = (a.min(b), a.max(b));
                constant -= weight * low.0;
                flags.push((weight * (high.0 - low.0), high.1));
            } else {
                numbers.push((weight, x));
            }
        }
        let hub = self.hub(posted, [constant]);
        flags
            .into_iter()
            .for_each(|(rise, node)| self.join(hub, node, Label::Node(Role::Weight(rise))));
        numbers.into_iter().for_each(|(weight, x)| self.view(hub, Role::Weight(weight), x.into()));
    }

    /// The equation as `a = b`, between listed variables.
    fn as_views(&self, linear: &Linear) -> Option<[View; 2]> {
        let [(1, x), (1, y)] = linear.terms[..] else { return None };
        let views = [x.into(), View::from(-y).plus(i32::try_from(linear.constant).ok()?.into())];
        let is_modest = |view: &View| {
            let (low, high) = self.flat.bounds(view.signed.into());
            low.abs().max(high.abs()) < 1 << 60
        };
        (self.are_listed(&views) && views.iter().all(is_modest)).then_some(views)
    }

    fn tasks(&mut self, hub: u32, tasks: &[FlatTask]) {
        for task in tasks {
            let piece = self.piece(hub);
            self.in_order(piece, [task.start, task.duration, task.demand]);
            self.atom(piece, Role::Guard, task.present);
        }
    }

    fn in_order(&mut self, node: u32, views: impl IntoIterator<Item = View>) {
        (0..).zip(views).for_each(|(at, view)| self.view(node, Role::Position(at), view));
    }

    /// Whether the term is listed, and each of its values numbers one of `len` things.
    fn is_index(&self, term: &View, len: usize) -> bool {
        let (low, high) = self.flat.bounds(*term);
        self.are_listed([term]) && low >= 0 && high < len as i64
    }

    fn constraint(&mut self, posted: &Posted) {
        let nothing = &IntSet::default();
        match &posted.primitive {
            Primitive::Clause(atoms) | Primitive::Xor(atoms) => {
                let hub = self.hub(posted, []);
                atoms.iter().for_each(|&atom| self.atom(hub, Role::Member, atom));
            }
            Primitive::LinearLe(linear) => self.linear(posted, linear),
            Primitive::LinearEq(linear) | Primitive::LinearNe(linear) => {
                match self.as_views(linear) {
                    Some(views) => {
                        let hub = self.hub(posted, []);
                        self.groups(hub, &views, nothing);
                    }
                    // Either way round, since a symmetry may turn one way into the other.
                    None => [linear, &linear.clone().mirrored()]
                        .into_iter()
                        .for_each(|way| self.linear(posted, way)),
                }
            }
            Primitive::AllDifferent { terms, except } if self.are_listed(terms) => {
                let hub = self.hub(posted, []);
                self.groups(hub, terms, except);
            }
            Primitive::DistinctValues { terms, result } if self.are_listed(terms) => {
                let hub = self.hub(posted, []);
                self.groups(hub, terms, nothing);
                self.view(hub, Role::Result, *result);
            }
            Primitive::Cardinality { terms, counts } if self.are_listed(terms) => {
                let (hub, uses) =
                    (self.hub(posted, []), self.uses(terms.iter().map(|&x| (x, Role::Member))));
                for &(value, count) in counts {
                    let piece = self.group(hub, &uses, value);
                    self.view(piece, Role::Result, count);
                }
            }
            Primitive::BinPacking { items, loads }
                if items.iter().all(|item| self.is_index(&item.0, loads.len())) =>
            {
                let sized = items.iter().map(|&(bin, size)| (bin, Role::Weight(size.into())));
                self.indexed(posted, &self.uses(sized), loads);
            }
            Primitive::Element { index, array, result } if self.is_index(index, array.len()) => {
                let hub =
                    self.indexed(posted, &self.uses([(*index, Role::Member)].into_iter()), array);
                self.view(hub, Role::Result, *result);
            }
            _ => self.rigid_constraint(posted),
        }
    }

    /// A piece for each entry, with the values that choose it.
    fn indexed(&mut self, posted: &Posted, uses: &[(i64, u32, Role)], entries: &[View]) -> u32 {
        let hub = self.hub(posted, []);
        for (value, &entry) in (0..).zip(entries) {
            let piece = self.group(hub, uses, value);
            self.view(piece, Role::Result, entry);
        }
        hub
    }

    /// A constraint that reads all its variables as numbers. Its first constant tells it from the
    /// forms above.
    fn rigid_constraint(&mut self, posted: &Posted) {
        let address = |pointer: *const ()| pointer.addr() as i128;
        let ranges = |set: &IntSet| -> Vec<i128> {
            set.ranges().flat_map(|range| [*range.start(), *range.end()]).map(i128::from).collect()
        };
        let constants = match &posted.primitive {
            Primitive::AllDifferent { except, .. } => ranges(except),
            Primitive::Table { table, allowed, .. } => {
                vec![address(Arc::as_ptr(&table.0).cast()), (*allowed).into()]
            }
            Primitive::Regular { automaton, .. } => {
                let transitions = address(Arc::as_ptr(&automaton.transitions).cast());
                [vec![transitions, automaton.start.into()], ranges(&automaton.accept)].concat()
            }
            Primitive::MatrixEntry { matrix, .. } => {
                vec![address(std::ptr::from_ref(&**matrix).cast())]
            }
            Primitive::Times { .. }
            | Primitive::Div { .. }
            | Primitive::Mod { .. }
            | Primitive::Pow { .. }
            | Primitive::Abs { .. }
            | Primitive::Max { .. }
            | Primitive::Element { .. }
            | Primitive::DistinctValues { .. }
            | Primitive::Disjunctive { .. }
            | Primitive::Cumulative { .. }
            | Primitive::NoOverlap2d { .. } => Vec::new(),
            // Any other stays where it is, and so do its variables.
            _ => vec![self.colours.len() as i128],
        };
        let hub = self.hub(posted, [0].into_iter().chain(constants));
        match &posted.primitive {
            Primitive::AllDifferent { terms, .. } => self.views(hub, Role::Member, terms),
            Primitive::Times { a, b, result } => {
                self.views(hub, Role::Member, [a, b]);
                self.view(hub, Role::Result, *result);
            }
            Primitive::Max { terms, result } | Primitive::DistinctValues { terms, result } => {
                self.views(hub, Role::Member, terms);
                self.view(hub, Role::Result, *result);
            }
            Primitive::Disjunctive { tasks } => self.tasks(hub, tasks),
            Primitive::Cumulative { tasks, capacity } => {
                self.tasks(hub, tasks);
                self.view(hub, Role::Result, *capacity);
            }
            Primitive::NoOverlap2d { rectangles } => {
                for rectangle in rectangles {
                    let piece = self.piece(hub);
                    self.in_order(
                        piece,
                        [rectangle.x, rectangle.y, rectangle.width, rectangle.height],
                    );
                }
            }
            other => {
                let mut at = 0;
                other.clone().for_each_part(|part| {
                    at += 1;
                    match part {
                        Part::View(view) => self.view(hub, Role::Position(at), *view),
                        Part::Atom(atom) => self.atom(hub, Role::Position(at), *atom),
                        Part::Linear(_) => unreachable!("a linear has a form of its own"),
                    }
                });
            }
        }
    }
}
