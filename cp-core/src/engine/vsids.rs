//! VSIDS (Moskewicz et al.), in MiniSat's exponential form: a queue of literals or variables, by
//! how much they took part in recent conflicts.

use crate::rng::Rng;

const ABSENT: u32 = u32::MAX;
const RESCALE_ABOVE: f32 = 1e30;
/// A seed adds up to this share to an item's first bump: enough to break ties, and too little to do more.
const JITTER: f32 = 0.01;

pub(super) struct Vsids {
    /// A binary heap of scores and items, the most active first.
    heap: Vec<(f32, u32)>,
    /// By item: its score, and its place in the heap.
    items: Vec<(f32, u32)>,
    /// By level: the items that were found settled there, and return when it is undone.
    parked: Vec<Vec<u32>>,
    deepest: usize,
    /// What a conflict adds. It grows, so that old conflicts fade.
    bump: f32,
    decay: f32,
    seed: u64,
}

impl Vsids {
    pub fn new(decay: f32, seed: u64) -> Self {
        let (heap, items, parked) = (Vec::new(), Vec::new(), Vec::new());
        Self { heap, items, parked, deepest: 0, bump: 1.0, decay, seed }
    }

    /// Credits the items of one conflict.
    pub fn bump(&mut self, items: impl Iterator<Item = usize>) {
        for item in items {
            if item >= self.items.len() {
                self.items.resize(item + 1, (0.0, ABSENT));
            }
            let score = &mut self.items[item].0;
            if *score == 0.0 && self.seed != 0 {
                *score = self.bump * JITTER * Rng::new(self.seed ^ item as u64).fraction() as f32;
            }
            *score += self.bump;
            self.insert(item as u32);
        }
        self.bump /= self.decay;
        if self.bump > RESCALE_ABOVE {
            let all = self.heap.iter_mut().chain(&mut self.items);
            all.for_each(|(score, _)| *score /= RESCALE_ABOVE);
            self.bump /= RESCALE_ABOVE;
        }
    }

    /// The most active item that is still open. For one that is not, `settled_at` gives the level.
    #[inline]
    pub fn best(&mut self, mut settled_at: impl FnMut(usize) -> Option<usize>) -> Option<usize> {
        loop {
            let item = self.heap.first()?.1;
            let Some(level) = settled_at(item as usize) else { return Some(item as usize) };
            self.pop();
            if level > 0 {
                if level >= self.parked.len() {
                    self.parked.resize_with(level + 1, Vec::new);
                }
                self.parked[level].push(item);
                self.deepest = self.deepest.max(level);
            }
        }
    }

    /// Every level above this one was undone.
    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        while self.deepest > level {
            while let Some(item) = self.parked[self.deepest].pop() {
                self.insert(item);
            }
            self.deepest -= 1;
        }
    }

    /// Adds an item, or moves it up to where its score belongs.
    #[inline]
    fn insert(&mut self, item: u32) {
        let (score, place) = self.items[item as usize];
        let mut at = place as usize;
        if place == ABSENT {
            at = self.heap.len();
            self.heap.push((score, item));
        }
        while at > 0 && self.heap[(at - 1) / 2].0 < score {
            self.put(at, self.heap[(at - 1) / 2]);
            at = (at - 1) / 2;
        }
        self.put(at, (score, item));
    }

    fn pop(&mut self) {
        let (_, item) = self.heap.swap_remove(0);
        self.items[item as usize].1 = ABSENT;
        let Some(&sinking) = self.heap.first() else { return };
        let (mut at, mut child) = (0, 1);
        while child < self.heap.len() {
            child +=
                usize::from(self.heap.get(child + 1).is_some_and(|r| r.0 > self.heap[child].0));
            if self.heap[child].0 <= sinking.0 {
                break;
            }
            self.put(at, self.heap[child]);
            (at, child) = (child, 2 * child + 1);
        }
        self.put(at, sinking);
    }

    #[inline]
    fn put(&mut self, at: usize, entry: (f32, u32)) {
        self.heap[at] = entry;
        self.items[entry.1 as usize].1 = at as u32;
    }
}

#[test]
fn gives_the_most_active_open_item_and_brings_back_the_parked() {
    let mut activity = Vsids::new(0.9, 0);
    for items in [[0, 1], [1, 2], [1, 3]] {
        activity.bump(items.into_iter());
    }
    assert_eq!(activity.best(|_| None), Some(1));
    assert_eq!(activity.best(|item| [None, Some(2), None, Some(1)][item]), Some(2));
    activity.backtrack(1);
    assert_eq!(activity.best(|item| (item != 3).then_some(1)), None);
    activity.backtrack(0);
    assert_eq!(activity.best(|item| (item == 1).then_some(0)), Some(3));
}
