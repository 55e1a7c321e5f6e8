#!/bin/sh
# Packs build/stage into a .deb, an .rpm and a tarball in build/packages, with their checksums.
# The arguments are the version, Go's name for the processor, and the path of nfpm.
set -eu
cd "$(dirname "$0")/.."
umask 022

version=$1
arch=$2
nfpm=$3
name=paperclip-desktop-$version-linux-$arch
out=build/packages

# dpkg and rpm both sort a tilde before the release that it leads to.
PACKAGE_VERSION=$(echo "$version" | tr - '~')
PACKAGE_ARCH=$arch
# The programs need the newest glibc that any of their symbols names.
PACKAGE_GLIBC=$(grep -aoh 'GLIBC_2\.[0-9]*' build/stage/bin/* | sort -uV | tail -n 1 | cut -d_ -f2)
export PACKAGE_VERSION PACKAGE_ARCH PACKAGE_GLIBC

rm -rf $out
mkdir $out
for format in deb rpm; do
	"$nfpm" package --config build/linux/nfpm.yaml --packager $format --target "$out/$name.$format"
done
tar --create --gzip --file "$out/$name.tar.gz" --directory build --transform "s/^stage/$name/" \
	--sort=name --owner=0 --group=0 --numeric-owner ${SOURCE_DATE_EPOCH:+"--mtime=@$SOURCE_DATE_EPOCH"} stage
(cd $out && sha256sum "$name".* >SHA256SUMS)
echo "The packages are in $out."
