//! Target machine, optimisation pipeline and emission.
