//! The grader, on the course's exercises and on its own edges.

use std::fs;
use std::path::{Path, PathBuf};

use resplay_core::browse::Picture;
use resplay_lab::Lab;
use resplay_lab::grade::{FailedCheck, Grading, Progress};
use resplay_lab::runner::{Playback, Purpose};
use resplay_lab::transcript::{Documents, Problem, Transcript};

fn work_after(text: &str) -> (Lab, Documents) {
    let transcript = Transcript::parse_to_open(text).unwrap();
    let (mut lab, mut playback) = Playback::new(transcript.clone(), Purpose::Open);
    while playback.run(&mut lab, u64::MAX).unwrap() {}
    (lab, transcript.documents())
}

fn grade_work(
    exercise: &str,
    (lab, documents): &mut (Lab, Documents),
) -> Result<Option<FailedCheck>, Problem> {
    let mut grading = Grading::new(exercise, lab, documents)?;
    loop {
        match grading.run(10_000)? {
            Progress::Unfinished => {}
            Progress::Passed => return Ok(None),
            Progress::Failed(miss) => return Ok(Some(*miss)),
        }
    }
}

/// `answer` follows all that stands above the exercise's solution.
fn grade(exercise: &str, answer: &str) -> Option<FailedCheck> {
    let (start, _) = exercise.split_once("## solution").unwrap();
    grade_work(exercise, &mut work_after(&format!("{start}\n{answer}"))).unwrap()
}

fn sections(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("## ").skip(1).map(|section| section.split_once('\n').unwrap())
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn exercise_of(lesson: &str) -> String {
    fs::read_to_string(in_project(&format!("www/course/lessons/{lesson}/exercise.redis"))).unwrap()
}

#[test]
fn every_exercise_passes_two_right_answers_and_fails_nothing_and_the_wrong_ones() {
    let lessons: Vec<_> = fs::read_dir(in_project("www/course/lessons")).unwrap().collect();
    assert_eq!(lessons.len(), fs::read_dir(in_project("tests/course/answers")).unwrap().count());
    for lesson in lessons {
        let lesson = lesson.unwrap().file_name().into_string().unwrap();
        let exercise = exercise_of(&lesson);
        let (_, solution) = sections(&exercise).find(|(title, _)| *title == "solution").unwrap();
        assert_eq!(grade(&exercise, solution), None, "{lesson}: the solution");
        assert_ne!(grade(&exercise, ""), None, "{lesson}: doing nothing");

        let answers =
            fs::read_to_string(in_project(&format!("tests/course/answers/{lesson}.redis"))).unwrap();
        for kind in ["right", "wrong"] {
            assert!(
                sections(&answers).any(|(title, _)| title.starts_with(kind)),
                "{lesson}: no {kind} answer"
            );
        }
        for (title, answer) in sections(&answers) {
            let miss = grade(&exercise, answer);
            let failed = miss.as_ref().map(|miss| &*miss.check);
            assert_eq!(failed, title.strip_prefix("wrong "), "{lesson}: {answer}{miss:?}");
        }
    }
}

#[test]
fn a_miss_tells_what_was_played_and_what_came_instead() {
    let miss = grade(&exercise_of("07-scripts"), "").unwrap();
    assert_eq!(miss.played, "check> SET pens 8\nOK\ncheck> redis-cli --eval take.lua pens , 3\n");
    assert_eq!((miss.expected.as_deref(), &*miss.actual), (Some("(integer) 5"), "(integer) -1"));
}

#[test]
fn a_delivery_that_is_missing_or_unwanted_names_its_client() {
    let missing = grade(&exercise_of("02-channels"), "").unwrap();
    assert_eq!((&*missing.client, missing.expected, &*missing.actual), ("ann", None, ""));
    let unwanted = grade(&exercise_of("02-channels"), "ann> PSUBSCRIBE *\nbob> SUBSCRIBE alerts").unwrap();
    assert_eq!((&*unwanted.client, unwanted.expected.as_deref()), ("bob", Some("")));
    assert!(unwanted.actual.ends_with("\"v2\""));
}

#[test]
fn a_broken_invariant_names_the_command_that_broke_it() {
    let answer = "ann> GET buyer\nann> DECRBY buyer 45\nann> MSET seller 90 fees 5";
    let miss = grade(&exercise_of("04-transactions"), answer).unwrap();
    assert_eq!((miss.after.as_deref(), &*miss.actual), (Some("DECRBY buyer 45"), "(integer) 105"));
}

#[test]
fn a_race_shows_a_bad_schedule_or_the_line_of_an_error() {
    let exercise = exercise_of("05-watch");
    let miss = grade(&exercise, "").unwrap();
    assert_eq!(miss.cause, "broken");
    assert_eq!(miss.played.matches("> GET price\n\"7\"\n").count(), 2, "{}", miss.played);
    let miss = grade(&exercise, "@race\n@client ann\n\nif then\n@condition\nreturn true\n@end").unwrap();
    assert_eq!(miss.cause, "program");
    assert!(miss.actual.contains("line 2"), "{}", miss.actual);
}

fn race_of(program: &str) -> (Lab, Documents) {
    work_after(&format!("@race\n@client ann\n{program}\n@condition\nreturn true\n@end"))
}

#[test]
fn a_race_ends_at_the_first_schedule_that_rules_out_a_proof() {
    let doubling = "redis.call('WATCH', 'price') local price = redis.call('GET', 'price') redis.call('MULTI')
        redis.call('SET', 'price', price * 2) redis.call('EXEC')";
    for (program, cause) in [
        (&*format!("for attempt = 1, 5 do {doubling} end"), "broken"),
        ("while true do redis.call('GET', 'price') end", "unproven"),
        ("for n = 1, 20 do redis.call('PING') end redis.call('BLPOP', 'none', 0)", "hung"),
    ] {
        let (mut lab, documents) = race_of(program);
        let mut grading = Grading::new(&exercise_of("05-watch"), &mut lab, &documents).unwrap();
        let miss = (0..20).find_map(|_| match grading.run(10_000).unwrap() {
            Progress::Failed(miss) => Some(miss),
            _ => None,
        });
        assert_eq!(miss.map(|miss| miss.cause), Some(cause), "{program}");
    }
}

#[test]
fn a_bad_schedule_comes_with_the_data_that_it_left() {
    let miss = grade(&exercise_of("11-no-duplicates"), "").unwrap();
    let guests = miss.keys.iter().find(|key| key.name == "guests").unwrap();
    assert!(matches!(guests.picture, Picture::List { length: 3, .. }), "{guests:?}");
}

#[test]
fn the_share_that_is_done_grows_from_nothing_to_all() {
    for lesson in ["04-transactions", "05-watch"] {
        let exercise = exercise_of(lesson);
        let checks_start = exercise.find("## always").or(exercise.find("## check")).unwrap();
        let (mut lab, documents) = work_after(&exercise[..checks_start]);
        let mut grading = Grading::new(&exercise, &mut lab, &documents).unwrap();
        let mut shares = vec![grading.share_done()];
        while let Progress::Unfinished = grading.run(1000).unwrap() {
            shares.push(grading.share_done());
        }
        shares.push(grading.share_done());
        assert!(shares.is_sorted(), "{lesson}: {shares:?}");
        shares.dedup();
        assert!(matches!(shares[..], [0.0, _, _, .., 1.0]), "{lesson}: {shares:?}");
    }
}

#[test]
fn a_script_that_runs_away_fails_in_the_work_and_in_a_check() {
    let exercise = exercise_of("10-runaway");
    assert_eq!(grade(&exercise, "").unwrap().cause, "busy");
    assert_eq!(grade(&exercise, "bob> SCRIPT KILL").unwrap().cause, "endless");
}

#[test]
fn grading_leaves_the_lab_as_it_was() {
    let (exercise, mut work) = ("## check once\ncheck> INCR n\n(integer) 1", work_after("ann> PING"));
    for _ in 0..2 {
        assert_eq!(grade_work(exercise, &mut work), Ok(None));
    }
}

#[test]
fn a_lab_that_cannot_be_copied_is_replayed() {
    let library =
        r##""#!lua name=l\nlocal n = 0 redis.register_function('f', function() n = n + 1 return n end)""##;
    let mut work = work_after(&format!("ann> FUNCTION LOAD {library}\nann> FCALL f 0"));
    assert!(work.0.fork().is_none());
    assert_eq!(grade_work("## check next\ncheck> FCALL f 0\n(integer) 2", &mut work), Ok(None));
}

#[test]
fn a_mistake_in_an_exercise_names_its_line() {
    let mut work = work_after("ann> PING");
    for (exercise, line) in [
        ("## setup\nann> PING", 1),
        ("ann> PING\n## chek it\nann> PING", 2),
        ("ann> PING\n## check\nann> PING", 2),
        ("ann> PING\n\n## check empty", 3),
    ] {
        assert_eq!(grade_work(exercise, &mut work).unwrap_err().line, line, "{exercise}");
    }
}

#[test]
fn a_file_is_graded_as_it_now_stands_and_not_as_it_last_ran() {
    let check = "## check two\ncheck> redis-cli --eval a.lua\n(integer) 2";
    for exercise in [check, &format!("## always up\ncheck> PING\nPONG\n{check}")] {
        let mut work = work_after("@file a.lua \"return 1\"\nann> redis-cli --eval a.lua");
        assert_ne!(grade_work(exercise, &mut work), Ok(None));
        work.1.files[0].source = "return 2".into();
        assert_eq!(grade_work(exercise, &mut work), Ok(None));
    }
}
