//! Gives each expected item of a list an actual one of its own.

use std::collections::HashMap;

/// Each item comes as its clues. `fits` is asked only about an actual item that has the expected one's rarest clue,
/// so most lists take time in proportion to their length.
pub fn pair_off(expected: &[Vec<&str>], actual: &[Vec<&str>], fits: impl Fn(usize, usize) -> bool) -> bool {
    // An item with no clue, such as a lone wildcard, may fit any.
    let mut holders = HashMap::from([(None, Vec::from_iter(0..actual.len()))]);
    for (at, clues) in actual.iter().enumerate() {
        clues.iter().for_each(|&clue| holders.entry(Some(clue)).or_default().push(at));
    }
    let holders_of = |clue| holders.get(&clue).map_or(&[][..], Vec::as_slice);
    let rarest =
        |item: usize| expected[item].iter().copied().min_by_key(|&clue| holders_of(Some(clue)).len());

    let mut owners = vec![None; actual.len()];
    // For each clue, its holders from the first that may be free, so that equal items do not search anew.
    let mut untaken = HashMap::new();
    // Wildcards choose last, so that few have to move over.
    let (wildcards, others): (Vec<_>, Vec<_>) =
        (0..expected.len()).partition(|&item| expected[item].is_empty());
    let place = |item: usize| {
        let clue = rarest(item);
        let rest = untaken.entry(clue).or_insert_with(|| holders_of(clue));
        *rest = &rest[rest.iter().take_while(|&&at| owners[at].is_some()).count()..];
        match rest.iter().find(|&&at| owners[at].is_none() && fits(item, at)) {
            Some(&at) => owners[at].replace(item).is_none(),
            None => make_room(item, &mut owners, |item| holders_of(rarest(item)), &fits),
        }
    };
    expected.len() == actual.len() && others.into_iter().chain(wildcards).all(place)
}

/// A wildcard may fit several, so an earlier choice may have to move over: this is bipartite matching's search for
/// an augmenting path. Returns whether the newcomer has got a place.
fn make_room<'a>(
    newcomer: usize,
    owners: &mut [Option<usize>],
    candidates: impl Fn(usize) -> &'a [usize],
    fits: impl Fn(usize, usize) -> bool,
) -> bool {
    // Each one who could move, the place that it would leave, and which earlier mover wants that place.
    let mut movers = vec![(newcomer, None)];
    let mut is_wanted = vec![false; owners.len()];
    let mut next = 0;
    while let Some(&(mover, _)) = movers.get(next) {
        for &at in candidates(mover) {
            if is_wanted[at] || !fits(mover, at) {
                continue;
            }
            is_wanted[at] = true;
            let Some(owner) = owners[at] else {
                let mut vacancy = Some((at, next));
                while let Some((at, taker)) = vacancy {
                    (owners[at], vacancy) = (Some(movers[taker].0), movers[taker].1);
                }
                return true;
            };
            movers.push((owner, Some((at, next))));
        }
        next += 1;
    }
    false
}
