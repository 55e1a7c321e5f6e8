// Package window tests the built app's real window as a person would use it: on a
// virtual screen, with a real keychain, through the accessibility tree and the keyboard.
package window
