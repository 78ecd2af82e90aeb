"""The process between an editor and the daemon. `editors.session` is at the other end."""
