//! What some functions can reach through their upvalues, in a form that shows whether it has changed since.

use gc_arena::Gc;
use piccolo::closure::UpValueState;
use rustc_hash::FxHashSet;

use crate::{Context, Function, Value};

/// It is worked out again and again, so it must stay quick.
const MOST_BYTES: usize = 100_000;

/// Two are equal only if no script could tell the two states apart. They must come from the same VM.
#[derive(Debug, PartialEq, Eq)]
pub struct Captured(pub Vec<u8>);

impl<'gc> Context<'gc> {
    /// There is none if it is large, or includes a coroutine or a native function, whose insides cannot be seen.
    pub fn captured_by(self, functions: impl IntoIterator<Item = Function<'gc>>) -> Option<Captured> {
        let mut pending: Vec<Value> = functions.into_iter().map(Value::Function).collect();
        let (mut bytes, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(value) = pending.pop() {
            // Two numbers say what it is: for an object, its address and what the walk itself would not show.
            let numbers = match value {
                Value::Nil | Value::Null => [0, 0],
                Value::Boolean(boolean) => [boolean.into(), 0],
                Value::Number(number) => [number.to_bits(), 0],
                Value::String(string) if string.len() <= MOST_BYTES => {
                    bytes.extend_from_slice(&string);
                    [string.len() as u64, 0]
                }
                Value::Table(table) => {
                    let address = Gc::as_ptr(table.userdata().into_inner()).addr();
                    if seen.insert(address) {
                        let entries = table.entries(self).take(MOST_BYTES);
                        pending.extend(entries.flat_map(|(key, value)| [key, value]));
                        pending.push(table.metatable().map_or(Value::Nil, Value::Table));
                    }
                    [address as u64, u64::from(table.writes()) << 32 | u64::from(table.serial_slot().get())]
                }
                Value::Function(Function(piccolo::Function::Closure(closure))) => {
                    let address = Gc::as_ptr(closure.into_inner()).addr();
                    if seen.insert(address) {
                        for upvalue in closure.upvalues().iter().filter(|upvalue| !self.is_link(**upvalue)) {
                            let UpValueState::Closed(value) = upvalue.get() else { return None };
                            pending.push(Value::from_register(value));
                        }
                    }
                    [address as u64, self.state.serials.has_function(address).into()]
                }
                Value::String(_) | Value::Function(_) | Value::Coroutine(_) => return None,
            };
            bytes.extend(numbers.into_iter().flat_map(u64::to_le_bytes).chain(value.type_name().bytes()));
            if bytes.len() + pending.len() > MOST_BYTES {
                return None;
            }
        }
        Some(Captured(bytes))
    }
}
