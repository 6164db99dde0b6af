//! What Redis leaves to chance, a shared link does not: it holds a seed, and must give the same replies for ever.
//!
//! So the sample is Resplay's own output. If this fails, old links have changed their story: do not record it anew.

use resplay_lab::transcript::Unstated;

use crate::transcripts::differences;

#[test]
fn chance_and_the_order_of_collections_stay_as_they_were() {
    assert_eq!(differences(include_str!("samples/chance.redis"), Unstated::Nothing), []);
}
