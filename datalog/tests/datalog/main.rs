mod diagnostics;
mod engine;
mod fuzz;
mod guests;
mod language;
mod proofs;
mod session;
