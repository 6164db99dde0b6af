//! Library calls that would hold or exhaust a real server: they pause, or they end quickly.

use resplay_lua::{FUEL_PER_MILLISECOND, Status};

use crate::{OUT_OF_MEMORY, evaluate, on_a_small_stack, start, values, vm};

/// Runs `setup`, then `work` in the smallest slices. Returns the fuel of each slice, up to `most` in all.
fn slices(setup: &str, work: &str, most: u64) -> Vec<u64> {
    let mut vm = vm();
    start(&mut vm, &format!("{setup} ask() return {work}"));
    assert_eq!(vm.run(u64::MAX), Status::HostCall(7), "{}", values(&mut vm));
    vm.enter(|ctx| ctx.answer(&[]));
    let (begin, mut slices) = (vm.fuel_used(), Vec::new());
    while vm.fuel_used() - begin < most {
        let before = vm.fuel_used();
        let status = vm.run(1);
        slices.push(vm.fuel_used() - before);
        assert_eq!(status, Status::OutOfFuel, "{work} is too cheap: {}", values(&mut vm));
    }
    slices
}

#[test]
fn long_work_is_paid_for_and_pauses() {
    let text = "local s = ('a'):rep(8e6)";
    let list = "local t = {} for i = 1, 6e4 do t[i] = -i end";
    let numerals = "local s, t = ('0'):rep(2000), {} for i = 1, 100 do t[i] = s end";
    let none = "";
    for (setup, work) in [
        (none, "('ab'):rep(1e8)"),
        (text, "s:upper()"),
        (text, "s:reverse()"),
        (text, "s:find('b')"),
        (text, "s:find(('a'):rep(1000) .. 'b', 1, true)"),
        (text, "s:find('a*b')"),
        (text, "s:find('^.-b')"),
        (text, "s:find('%bab')"),
        (text, "s:find('[' .. ('b'):rep(1000) .. 'a]*')"),
        (none, "('a'):rep(40):match(('a*'):rep(40) .. 'b')"),
        (text, "s:gsub('', '')"),
        (text, "('a'):gsub('a', s)"),
        (text, "s:format()"),
        (text, "('%q'):format(s)"),
        (numerals, "string.char(unpack(t))"),
        (numerals, "math.max(unpack(t))"),
        (numerals, "bit.bor(unpack(t))"),
        (list, "table.sort(t)"),
        (list, "table.concat(t)"),
        (list, "table.maxn(t)"),
        (list, "table.remove(t, 1)"),
        (none, "table.insert({}, -2^31, 'x')"),
        (list, "cjson.encode(t)"),
        (text, "cjson.encode(s)"),
        ("local s = (' '):rep(2e6)", "cjson.decode(s)"),
        ("local s = '\"' .. ('a'):rep(2e6)", "cjson.decode(s)"),
        (r#"local s = '{' .. ('"a":1,'):rep(1e5)"#, "cjson.decode(s)"),
        (list, "cmsgpack.pack(t)"),
        (r"local s = '\223' .. ('a'):rep(2e6)", "cmsgpack.unpack(s)"),
        ("local s = ('x'):rep(2e6)", "struct.pack(s)"),
        ("local s = ('x'):rep(2e6)", "struct.unpack(s, s)"),
        (text, "struct.size(s)"),
    ] {
        let longest = slices(setup, work, 50_000).into_iter().max().unwrap();
        assert!(longest < FUEL_PER_MILLISECOND, "{work} took {longest} at once");
    }
}

#[test]
fn results_that_cannot_fit_are_refused_before_the_server_would_turn_busy() {
    let mut vm = vm();
    for greedy in [
        "return ('x'):rep(1e10)",
        "return ('abc'):rep(2^31 - 1)",
        "local t = {} for i = 1, 60 do t = {t, t} end return cjson.encode(t)",
        "local t = {} for i = 1, 60 do t = {a = t, b = {t}} end return cjson.encode(t)",
        "local t = {} for i = 1, 50 do t[i] = t end return cmsgpack.pack(t)",
        "local json = cjson.new() json.encode_sparse_array(false, 0) return json.encode({[2^31 - 1] = 1})",
    ] {
        start(&mut vm, greedy);
        assert_eq!(vm.run(5000 * FUEL_PER_MILLISECOND), Status::Failed(None), "{greedy}");
        assert_eq!(values(&mut vm), OUT_OF_MEMORY);
    }
}

#[test]
fn deep_data_and_long_patterns_take_no_stack() {
    on_a_small_stack(|| {
        let json = "local json = cjson.new() json.encode_max_depth(1e6) json.decode_max_depth(1e6)
            local text = ('['):rep(7997) .. 1 .. (']'):rep(7997) return json.encode(json.decode(text)) == text";
        assert_eq!(evaluate(&mut vm(), json), "true");
        assert_eq!(evaluate(&mut vm(), r"return #cmsgpack.unpack(('\145'):rep(3999) .. '\1')"), "1");
        let pattern = |count| format!("return #('a'):rep({count}):match(('a?'):rep({count}))");
        assert_eq!(evaluate(&mut vm(), &pattern(200_000)), "200000");
        assert_eq!(evaluate(&mut vm(), &pattern(200_001)), "test:1: pattern too complex");
    });
}

#[test]
fn the_clock_shows_the_fuel_used() {
    let mut vm = vm();
    evaluate(&mut vm, "while os.clock() < 0.01 do end");
    assert!(vm.fuel_used().abs_diff(10 * FUEL_PER_MILLISECOND) < 100, "{}", vm.fuel_used());
}
