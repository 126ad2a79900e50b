// Package domain holds the types of debrief's vocabulary. It is not a public API.
package domain
