mod diagnostics;
mod engine;
mod fuzz;
mod language;
mod proofs;
mod session;
