//! Tasks sorted by a time that changes little from one run to the next.

pub(crate) struct Order(Box<[(i64, usize)]>);

impl Order {
    pub fn new(count: usize) -> Self {
        Self((0..count).map(|task| (0, task)).collect())
    }

    /// Gives each task with its time, ascending.
    #[inline]
    pub fn sort_by(&mut self, time: impl Fn(usize) -> i64) -> &[(i64, usize)] {
        let items = &mut self.0[..];
        items.iter_mut().for_each(|item| item.0 = time(item.1));
        // Insertion is quickest while little has moved, and is given up once much has.
        let mut moves_left = 8 * items.len();
        for next in 1..items.len() {
            let (item, mut at) = (items[next], next);
            while at > 0 && items[at - 1].0 > item.0 {
                items[at] = items[at - 1];
                at -= 1;
            }
            items[at] = item;
            moves_left = moves_left.saturating_sub(next - at);
            if moves_left == 0 {
                items.sort_unstable();
                break;
            }
        }
        items
    }
}
