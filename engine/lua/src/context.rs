//! The inside of a VM: its state, and the handle through which values are made and read.

use std::cell::{RefCell, RefMut};

use gc_arena::{
    Collect, Gc, Mutation, StaticCollect,
    lock::{Lock, RefLock},
};
use piccolo::{Executor, UserData};

use crate::{
    Carryover, Function, Str, Table, Value,
    debug::Tracing,
    host::Mailbox,
    meter::{BYTES_PER_FUEL, Meter, OutOfMemory},
    number,
    runtime::{frames::Frames, globals::MissingGlobal, links::Links},
    serials::{Lifetime, Serials},
};

#[derive(Collect)]
#[collect(no_drop)]
pub struct State<'gc> {
    pub executor: Executor<'gc>,
    pub links: Links<'gc>,
    pub frames: Frames<'gc>,
    pub serials: Serials<'gc>,
    pub tracing: Tracing<'gc>,
    pub mailbox: Gc<'gc, RefLock<Mailbox<'gc>>>,
    pub known: Gc<'gc, Lock<Known<'gc>>>,
    /// The piccolo metatable of all our userdata. It hands calls on them to `runtime::calls`.
    pub callable: piccolo::Table<'gc>,
    pub null: UserData<'gc>,
    pub meter: StaticCollect<Meter>,
    pub carryover: RefCell<StaticCollect<Carryover>>,
    pub missing_global: StaticCollect<MissingGlobal>,
}

/// The objects that the language itself refers to. They are made after the state that holds them.
#[derive(Clone, Copy, Default, Collect)]
#[collect(no_drop)]
pub struct Known<'gc> {
    pub globals: Option<Table<'gc>>,
    pub visible_globals: Option<Table<'gc>>,
    pub string_metatable: Option<Table<'gc>>,
    pub string_methods: Option<Table<'gc>>,
    /// The iterators of `pairs` and `ipairs`, which a loop can call with less ceremony.
    pub plain_iterators: [Option<Function<'gc>>; 2],
}

/// Access to a VM's values, for as long as [`Vm::enter`](crate::Vm::enter) lasts.
#[derive(Clone, Copy)]
pub struct Context<'gc> {
    pub(crate) piccolo: piccolo::Context<'gc>,
    pub(crate) state: &'gc State<'gc>,
    pub(crate) state_pointer: Gc<'gc, State<'gc>>,
}

impl<'gc> Context<'gc> {
    #[inline]
    pub(crate) fn new(piccolo: piccolo::Context<'gc>, state: Gc<'gc, State<'gc>>) -> Self {
        Context { piccolo, state: Gc::as_ref(state), state_pointer: state }
    }

    pub(crate) fn create(piccolo: piccolo::Context<'gc>, missing_global: MissingGlobal) -> Self {
        let callable = piccolo::Table::new(&piccolo);
        let null = UserData::new_static(&piccolo, ());
        null.set_metatable(&piccolo, Some(callable));
        let state = State {
            executor: Executor::new(piccolo),
            links: Links::new(&piccolo),
            frames: Frames::new(&piccolo),
            serials: Serials::new(&piccolo),
            tracing: Tracing::new(&piccolo),
            mailbox: Gc::new(&piccolo, RefLock::default()),
            known: Gc::new(&piccolo, Lock::default()),
            callable,
            null,
            meter: StaticCollect(Meter::default()),
            carryover: RefCell::new(StaticCollect(Carryover::default())),
            missing_global: StaticCollect(missing_global),
        };
        Context::new(piccolo, Gc::new(&piccolo, state))
    }

    pub(crate) fn mutation(&self) -> &Mutation<'gc> {
        &self.piccolo
    }

    /// Makes a string, and pays for the copy.
    pub fn string(self, bytes: impl AsRef<[u8]>) -> Str<'gc> {
        let bytes = bytes.as_ref();
        self.charge(4);
        self.charge_bytes(bytes.len());
        Str(piccolo::String::from_slice(self.mutation(), bytes))
    }

    /// A string as it is, or a number as text.
    pub fn to_string(self, value: Value<'gc>) -> Option<Str<'gc>> {
        match value {
            Value::String(string) => Some(string),
            Value::Number(number) => Some(self.with_text_of(number, |text| self.string(text))),
            _ => None,
        }
    }

    /// Lends the text of a number, and pays for writing it.
    pub(crate) fn with_text_of<T>(self, number: f64, take: impl FnOnce(&str) -> T) -> T {
        match number::printed_in_full(number) {
            Some(whole) => {
                self.charge(2);
                take(itoa::Buffer::new().format(whole))
            }
            None => {
                self.charge(40);
                take(&number::format(number))
            }
        }
    }

    /// A number as it is, or the number that a string spells.
    #[inline]
    pub fn to_number(self, value: Value<'gc>) -> Option<f64> {
        match value {
            Value::Number(number) => Some(number),
            Value::String(string) => {
                self.charge(2 + string.len() / 2);
                number::parse(&string)
            }
            _ => None,
        }
    }

    /// What `tostring` gives for a value with no `__tostring`.
    pub fn describe(self, value: Value<'gc>) -> Str<'gc> {
        self.to_string(value).unwrap_or_else(|| match value {
            Value::Nil => self.string("nil"),
            Value::Boolean(boolean) => self.string(boolean.to_string()),
            Value::Null => self.string("userdata: (nil)"),
            _ => self.string(format!("{}: 0x{:012x}", value.type_name(), self.serial(value, Lifetime::Run))),
        })
    }

    /// The serial number of a table, function or coroutine, and 0 for anything else.
    pub(crate) fn serial(self, value: Value<'gc>, lifetime: Lifetime) -> u32 {
        let serials = &self.state.serials;
        match value {
            Value::Table(table) => serials.of_slot(table.serial_slot(), lifetime),
            Value::Coroutine(coroutine) => serials.of_slot(coroutine.serial_slot(), lifetime),
            Value::Function(function) => serials.of_function(self.mutation(), function, lifetime),
            _ => 0,
        }
    }

    pub(crate) fn metatable(self, value: Value<'gc>) -> Option<Table<'gc>> {
        match value {
            Value::Table(table) => table.metatable(),
            Value::String(_) => self.state.known.get().string_metatable,
            _ => None,
        }
    }

    /// A field of the value's metatable, such as `__index`, or nil.
    pub(crate) fn metamethod(self, value: Value<'gc>, name: &str) -> Value<'gc> {
        self.metatable(value).map_or(Value::Nil, |metatable| metatable.field(self, name))
    }

    /// Gives all strings a read-only metatable whose `__index` is `methods`.
    pub(crate) fn set_string_methods(self, methods: Table<'gc>) {
        let metatable = Table::from_fields(self, [("__index", Value::Table(methods))]);
        metatable.freeze(self);
        self.update_known(|known| {
            (known.string_metatable, known.string_methods) = (Some(metatable), Some(methods))
        });
    }

    pub(crate) fn update_known(self, update: impl FnOnce(&mut Known<'gc>)) {
        let mut known = self.state.known.get();
        update(&mut known);
        self.state.known.set(self.mutation(), known);
    }

    /// What one run leaves the next. Drop the guard before calling anything that may want it too.
    pub fn carryover(self) -> RefMut<'gc, Carryover> {
        RefMut::map(self.state.carryover.borrow_mut(), |carryover| &mut carryover.0)
    }

    /// Bills the run for work, in units of about one simple instruction.
    #[inline]
    pub fn charge(self, fuel: usize) {
        self.state.meter.charge(fuel);
    }

    /// Bills the run for copying, comparing or searching this many bytes.
    #[inline]
    pub(crate) fn charge_bytes(self, bytes: usize) {
        self.charge(bytes / BYTES_PER_FUEL);
    }

    /// Asks leave to allocate, and pays for it. Tables and `Buffer` ask for themselves.
    pub(crate) fn reserve(self, bytes: usize) -> Result<(), OutOfMemory> {
        self.state.meter.reserve(bytes)
    }
}
