//! What compiled code leans on while it runs.

mod carriers;
pub mod coroutine;
pub mod frames;
pub mod globals;
mod instructions;
pub mod links;
pub mod operators;
mod power;
mod shortcuts;
pub mod sites;
