//! What only a host can see: its interface, fuel and limits. What scripts see is recorded from Redis,
//! in the transcripts.

mod fuel;
mod hosting;
mod libraries;
mod limits;

use resplay_lua::{Status, Vm};

const OUT_OF_MEMORY: &str = "not enough memory (the limit is 256 MB)";

/// A VM with one host function, `ask`, whose id is 7.
fn vm() -> Vm {
    let mut vm = Vm::new(|name| [b"no global ", name.unwrap_or(b"like that")].concat());
    vm.enter(|ctx| ctx.set_global("ask", ctx.host_function(7)));
    vm
}

fn start(vm: &mut Vm, source: &str) {
    vm.enter(|ctx| ctx.start(ctx.compile(source.as_bytes(), b"@test").expect("it compiles"), &[]));
}

/// The values that go with the last status, as text.
fn values(vm: &mut Vm) -> String {
    vm.enter(|ctx| {
        let text = |value| String::from_utf8_lossy(&ctx.describe(value)).into_owned();
        ctx.values().into_iter().map(text).collect::<Vec<_>>().join(" ")
    })
}

/// The results or the error of a script that makes no host call.
fn evaluate(vm: &mut Vm, source: &str) -> String {
    start(vm, source);
    let status = vm.run(u64::MAX);
    assert!(matches!(status, Status::Finished | Status::Failed(_)), "{status:?}");
    values(vm)
}

/// wasm has a stack of 1 MB.
fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(768 << 10).spawn(test).unwrap().join().unwrap();
}
