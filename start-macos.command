#!/bin/sh
# Double-click to play from this folder. It finds a Python, and run.py does the rest.
case $0 in */*) cd "${0%/*}" || exit 1 ;; esac
if [ ! -f run.py ]; then
  echo "Chatkeep cannot start without the rest of its folder. Put this file back beside run.py." >&2
  exit 1
fi

PATH="$PATH:/opt/homebrew/bin"
for name in python3.13 python3.12 python3.11 python3; do
  python=$(command -v "$name") || continue
  # Apple's own is too old, and running it may only offer to install the developer tools.
  [ "$python" = /usr/bin/python3 ] && [ -d /System/Library ] && continue
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 8))' 2>/dev/null; then
    exec "$python" run.py run --dashboard "$@"
  fi
done
echo "Chatkeep needs Python, and none was found on this Mac." >&2
echo "Install Python 3.13 from python.org. Then double-click this file again." >&2
exit 1
