#!/bin/bash
# TimeZone.system() follows TZ and TZDIR as the C library does, and refuses what it cannot read.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

cat > summer.hako <<'END'
using std.datetime
print(new DateTime(1_720_000_000_000, TimeZone.system()).format("%H:%M %Z"))
END

TZ='' prints '09:46 UTC' mirvm summer.hako
TZ=Asia/Tokyo prints '18:46 JST' mirvm summer.hako
TZ=:/usr/share/zoneinfo/Asia/Kolkata prints '15:16 IST' mirvm summer.hako
TZ='<-0330>3:30' prints '06:16 -0330' mirvm summer.hako
TZ=AAA5BBB,J60,300/1:30 prints '05:46 BBB' mirvm summer.hako
TZ=Mars/Olympus ends 1 "'Mars/Olympus' is not a time zone" mirvm summer.hako

head -c 100 /usr/share/zoneinfo/Europe/Paris > Cut
TZDIR=$PWD TZ=Cut ends 1 'is not a TZif file' mirvm summer.hako
