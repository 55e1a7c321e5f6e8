// Package packages tests the ways to install the app. The tests behind the build tag "packages"
// need what `make package` builds and change the system for a while, so only `make test-packages`
// runs them.
package packages
