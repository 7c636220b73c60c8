//go:build ignore

// This program prints the characters that subset.py must keep.
package main

import (
	"fmt"

	"mkreport/render/tex"
)

func main() { fmt.Print(string(tex.Characters())) }
