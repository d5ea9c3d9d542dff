//! An incremental Datalog engine.
