//! A transcript given to a live lab one step at a time, as an embed gives it.

use resplay_lab::LabOutput;
use resplay_lab::embed::EmbedSteps;
use resplay_lab::transcript::Transcript;

use crate::session::submit;

/// The replies that come during each step, which ends when the steps say so.
fn replies(text: &str) -> Vec<String> {
    let (mut lab, mut steps) = EmbedSteps::new(text).unwrap();
    let step = |index| {
        steps.give(&mut lab, index).unwrap();
        while steps.run(&mut lab, 1000) {}
        while lab.is_running_job() && lab.run_around_job(1000) {}
        let text = |output| if let LabOutput::Reply { text, .. } = output { Some(text) } else { None };
        lab.drain().into_iter().filter_map(text).collect::<Vec<_>>().join(" | ")
    };
    (0..EmbedSteps::new(text).unwrap().1.all().len()).map(step).collect()
}

fn problem(text: &str) -> String {
    EmbedSteps::new(text).err().unwrap().to_string()
}

#[test]
fn a_wait_moves_the_clock_and_wakes_whoever_timed_out() {
    let text = "ann> SET k v EX 5\nbob> BLPOP q 2\n@wait 6s\nann> GET k";
    assert_eq!(replies(text), ["OK", "", "(nil)", "(nil)"]);
}

#[test]
fn a_step_waits_for_its_script_unless_the_transcript_leaves_it_running() {
    assert_eq!(replies("ann> EVAL 'for i = 1, 1e5 do end return 7' 0"), ["(integer) 7"]);
    let replies = replies(
        "ann> CONFIG SET lua-time-limit 1\nann> EVAL 'while true do end' 0\n@until busy\nbob> PING\nbob> SCRIPT KILL",
    );
    assert_eq!(replies[..3], ["OK", "", ""]);
    assert!(replies[3].starts_with("(error) BUSY"), "{replies:?}");
    assert!(replies[4].starts_with("OK | (error) ERR Script killed"), "{replies:?}");
}

#[test]
fn a_script_that_is_left_running_waits_for_the_next_step_and_the_reader_is_still_heard() {
    let text = "ann> CONFIG SET lua-time-limit 1\nann> EVAL 'for i = 1, 1e6 do end' 0\n@until busy";
    let (mut lab, mut steps) = EmbedSteps::new(text).unwrap();
    for index in 0..3 {
        steps.give(&mut lab, index).unwrap();
        while steps.run(&mut lab, 1000) {}
    }
    let terminal = lab.add_terminal("reader").unwrap();
    lab.drain();
    lab.apply(submit(terminal, "PING")).unwrap();
    assert!(!lab.run_around_job(u64::MAX));
    assert!(lab.is_running_job());
    let is_busy = |output: &_| matches!(output, LabOutput::Reply { text, .. } if text.contains("BUSY"));
    assert!(lab.drain().iter().any(is_busy));
}

#[test]
fn a_client_connects_late_where_a_reply_could_tell() {
    let text = "@clients ann\nann> PING\n@clients ann bob\ncy> PING\nbob> PING\n@clients dee";
    assert_eq!(EmbedSteps::new(text).unwrap().1.latecomers(), ["bob"]);
    let text = "ann> PING\nbob> client list\ncy> PING";
    assert_eq!(EmbedSteps::new(text).unwrap().1.latecomers(), ["cy"]);
}

#[test]
fn the_set_up_is_hidden_with_the_clients_that_only_it_uses() {
    let text = "@setup\nadmin> SET k 1\n@file a.lua\nreturn 1\n@end\n@end\n@clients cy\nann> GET k\n\\\"1\"\n@wait 2 s";
    let (_, steps) = EmbedSteps::new(text).unwrap();
    let all: Vec<_> =
        steps.all().iter().map(|cue| [cue.kind, &cue.name, &cue.text, &cue.output].join("|")).collect();
    assert_eq!(all, ["setup|admin||", "setup|||", "unseen|||", "command|ann|GET k|\"1\"", "wait||2 s|"]);
    assert_eq!(steps.clients(), ["cy", "ann"]);
    assert_eq!(replies(text)[3], "\"1\"");
}

#[test]
fn a_name_that_is_given_later_has_no_terminal_at_the_start() {
    let (_, steps) = EmbedSteps::new("ann> PING\n@rename ann amy\namy> PING").unwrap();
    assert_eq!(steps.clients(), ["ann"]);
}

#[test]
fn bare_commands_and_no_commands_are_for_one_client() {
    assert_eq!(replies("# Title\r\nset k 'a\r\nGET b'\r\n\r\nSTRLEN k")[..2], ["OK", "(integer) 7"]);
    for text in ["", "@views scripts\n@file a.lua\nreturn 1\n@end"] {
        assert_eq!(EmbedSteps::new(text).unwrap().1.clients(), ["redis"]);
    }
    assert_eq!(replies("$ redis-cli -n 2 BLPOP q 1 # soon over\n(nil)"), ["OK", "", "(nil)", ""]);
    assert!(problem("GTE k").starts_with("line 1: there is no command"));
}

#[test]
fn options_are_kept_by_name_and_a_wrong_one_says_how_it_is_written() {
    let transcript = Transcript::parse("@Join shop\n@views Keys, clock\n@lang zh-CN\nann> PING").unwrap();
    assert_eq!(transcript.options["join"], "shop");
    assert_eq!(problem("ann> PING\n@theme blue"), "line 2: `theme` takes light or dark");
    assert!(
        problem("@views none keys\nann> PING").starts_with("line 1: `views` takes none, or any of pubsub")
    );
    assert_eq!(problem("@setup\nann> PING"), "line 1: this `@setup` has no `@end` line");
    assert!(problem("ann> PING\n@end").starts_with("line 2: this `@end` has no"));
    assert!(problem("ann> PING\n@fresh").starts_with("line 2: a lab cannot start afresh"));
}

#[test]
fn the_first_view_is_that_of_the_first_step_which_has_one() {
    let view = |text| EmbedSteps::new(text).unwrap().1.first_view();
    assert_eq!(view("ann> SET k v\nann> watch k\nbob> PUBLISH a b"), "transactions");
    assert_eq!(view("@setup\nann> MULTI\n@end\nbob> SUBSCRIBE a"), "pubsub");
    assert_eq!(view("ann> BLPOP q 0"), "queues");
    assert_eq!(view("ann> EVAL 'return 1' 0"), "scripts");
    assert_eq!(view("@file a.lua\n@end\nann> redis-cli --eval a.lua"), "scripts");
    assert_eq!(view("@file a.lua\n@end\nann> GET k"), "keys");
}

#[test]
fn a_links_races_are_its_set_up_unless_it_has_no_command() {
    let race = "@race\n@client ann\n@condition\nreturn true\n@end\n";
    let (_, steps) = EmbedSteps::of_link(&format!("ann> SET k v\n{race}{race}")).unwrap();
    let kinds: Vec<_> = steps.all().iter().map(|step| step.kind).collect();
    assert_eq!((steps.first_view(), &kinds[..]), ("keys", &["setup", "setup", "command"][..]));
    assert_eq!(EmbedSteps::of_link(&format!("@clients ann\n{race}")).unwrap().1.first_view(), "race");
}

#[test]
fn a_links_waits_pass_and_are_no_steps_of_the_timeline() {
    let text = "ann> SET k v PX 900\n@wait 300ms\nann> PTTL k\n@jump 1s";
    let (mut lab, mut steps) = EmbedSteps::of_link(text).unwrap();
    for index in 0..4 {
        steps.give(&mut lab, index).unwrap();
        while steps.run(&mut lab, 1000) {}
    }
    assert_eq!(lab.step_count(), 3);
    assert!(lab.transcript(false).unwrap().ends_with(&format!("{text}\n")));
}
