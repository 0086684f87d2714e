#!/bin/sh
# input.sh BIN, on an X server of its own: presses keys and buttons in a real window.
set -eu
export SDL_MOUSE_FOCUS_CLICKTHROUGH=1
got=$("$1/mirvm" "$(dirname "$0")/input.hako" | {
    read -r _
    window=$(xdotool search --name '^input$')
    xdotool windowfocus "$window" mousemove --window "$window" 41 83 click 3 \
        mousedown 1 mousemove_relative -- -70 340 sleep 0.2 mouseup 1 keydown Left key space
    cat
})
wanted='{kind: mouseDown, x: 10, y: 20, button: 3}
{kind: mouseUp, x: 10, y: 20, button: 3}
{kind: mouseDown, x: 10, y: 20, button: 1}
{kind: mouseUp, x: 0, y: 99, button: 1}
{kind: keyDown, key: Left}
{kind: keyDown, key: Space}
{kind: keyUp, key: Space}
true'
echo "$got"
test "$got" = "$wanted"
