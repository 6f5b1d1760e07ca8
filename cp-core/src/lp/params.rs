//! A switch for each technique of the relaxation, so that a benchmark can measure what it is worth.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LpParams {
    /// In a large program an inequality joins the simplex method only once it is violated: cheaper
    /// iterations, against more rounds.
    pub lazy_rows: bool,
    /// Mixed-integer rounding of single rows, and of rows of the tableau (Gomory's cuts).
    pub rounding_cuts: bool,
    pub cover_cuts: bool,
    pub clique_cuts: bool,
    pub zero_half_cuts: bool,
    /// Subtour elimination, and rounded capacity inequalities.
    pub tour_cuts: bool,
    /// Tangents of convex powers, beyond the first three.
    pub tangent_cuts: bool,
    /// Column generation over routes, and over blocks of rows: a stronger bound at the root, for
    /// up to some seconds of work.
    pub route_decomposition: bool,
    pub block_decomposition: bool,
}

impl Default for LpParams {
    fn default() -> Self {
        Self {
            lazy_rows: true,
            rounding_cuts: true,
            cover_cuts: true,
            clique_cuts: true,
            zero_half_cuts: true,
            tour_cuts: true,
            tangent_cuts: true,
            route_decomposition: true,
            block_decomposition: true,
        }
    }
}
