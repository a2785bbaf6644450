#!/usr/bin/env bash
# Builds a Windows git.exe from Debian's source into the given folder, since a released one crashes under Wine 8
# as soon as its output is a pipe. Needs gcc-mingw-w64-x86-64-win32 and libz-mingw-w64-dev.
set -euo pipefail
target=$(realpath -m "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir -p sources lists/partial
sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >sources/debian.sources
apt=(apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$PWD/sources" -o "Dir::State::lists=$PWD/lists")
"${apt[@]}" update
"${apt[@]}" source --download-only git
tar xf git_*.orig.tar.xz
cd git-*/

# Headers' names are case-sensitive here, and Wine gives a pipe no name.
sed -i -E 's/<(NTSecAPI|Psapi|tlHelp32)\.h>/<\L\1.h>/' wrapper.c compat/win32/trace2_win32_process_info.c
sed -i 's/^\tname = nameinfo->Name.Buffer;/& if (!name) return;/' compat/winansi.c
tools=x86_64-w64-mingw32
make -s -j"$(nproc)" git.exe uname_S=MINGW uname_R=2.0 uname_M=x86_64 uname_O=MINGW MSYSTEM=MINGW64 CFLAGS=-O0 \
  CC=$tools-gcc AR=$tools-ar RC="$tools-windres -O coff" USE_LIBPCRE= USE_NED_ALLOCATOR= NEEDS_LIBICONV= \
  NO_CURL=1 NO_OPENSSL=1 NO_GETTEXT=1 NO_ICONV=1 NO_EXPAT=1 NO_PERL=1 NO_TCLTK=1

mkdir -p "$target"
cp git.exe /usr/$tools/lib/zlib1.dll "$($tools-gcc -print-file-name=libssp-0.dll)" "$target"
for helper in upload-pack receive-pack; do cp git.exe "$target/git-$helper.exe"; done
