// Checks Midgard's checkpoints and proofs with the verifier of Go's checksum database.
// It reads one JSON object from stdin, and exits with 1 at the first thing that fails.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type claims struct {
	Key         string
	Checkpoints []string
	Inclusions  []struct {
		Position, Size int64
		Record         string
		Hashes         []tlog.Hash
	}
	Consistencies []struct {
		From, To int64
		Hashes   []tlog.Hash
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	var given claims
	must(json.NewDecoder(os.Stdin).Decode(&given))
	verifier, err := note.NewVerifier(given.Key)
	must(err)

	roots := map[int64]tlog.Hash{}
	for _, signed := range given.Checkpoints {
		opened, err := note.Open([]byte(signed), note.VerifierList(verifier))
		must(err)
		lines := strings.Split(opened.Text, "\n")
		size, err := strconv.ParseInt(lines[1], 10, 64)
		must(err)
		roots[size], err = tlog.ParseHash(lines[2])
		must(err)
	}
	for _, each := range given.Inclusions {
		leaf := tlog.RecordHash([]byte(each.Record))
		must(tlog.CheckRecord(each.Hashes, each.Size, roots[each.Size], each.Position-1, leaf))
	}
	for _, each := range given.Consistencies {
		must(tlog.CheckTree(each.Hashes, each.To, roots[each.To], each.From, roots[each.From]))
	}
	fmt.Println(len(roots), len(given.Inclusions), len(given.Consistencies))
}
