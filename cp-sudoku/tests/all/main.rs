//! The library, through its public interface.

mod damage;
mod documents;
mod forms;
mod generate;
mod hints;
mod meaning;
mod npy;
mod read;
mod rows;
mod solve;
