//! Sends a question to the bitset engine, if the model suits it.

use super::Question;
use crate::stop::Stop;
use crate::{Error, Model, Options, Outcome};

/// `None` leaves the question to the propagating engines.
pub(super) fn run(
    _model: &Model,
    _options: &Options,
    _stop: &Stop,
    _question: &mut Question<'_>,
) -> Result<Option<Outcome>, Error> {
    Ok(None)
}
