#!/usr/bin/env bash
# Unpacks the upstream source of a Debian package. Needs current apt lists (apt-get update).
# Usage: debian-source.sh SUITE PACKAGE=VERSION DEST
set -euo pipefail
mkdir -p "${3:?usage: debian-source.sh SUITE PACKAGE=VERSION DEST}"; dest=$(cd "$3" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

# A private source index for the machine's own Debian mirror; the system's apt state is untouched.
# shellcheck disable=SC2016 # apt expands the field
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p)
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" > src.list
mkdir -p lists/partial parts cache; chmod 755 .
apt=(apt-get -qq -o "Dir::Etc::SourceList=$tmp/src.list" -o "Dir::Etc::SourceParts=$tmp/parts"
  -o "Dir::State::Lists=$tmp/lists" -o "Dir::Cache=$tmp/cache")
"${apt[@]}" update
"${apt[@]}" source --download-only "$2" > /dev/null
tar xf ./*.orig.tar.?z -C "$dest" --strip-components=1 --no-same-owner
