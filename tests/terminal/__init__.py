"""The explorer on real terminals: tmux for what shows, a bare one for what is sent."""
