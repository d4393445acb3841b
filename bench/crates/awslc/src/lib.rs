//! Has cargo build AWS-LC. The benchmark's shims link with the archive that this leaves.
