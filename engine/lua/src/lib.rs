//! Lua 5.1 on piccolo.
