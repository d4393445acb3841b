//! Has cargo build PQClean's NTRU Prime. The benchmark's shim links with the archives that this leaves.
