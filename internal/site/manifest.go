package site

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"maps"
	"slices"
)

// manifestName lists, in an output folder, the files that mkreport wrote there.
// No other file is ever replaced or removed.
const manifestName = ".mkreport-manifest"

// record is one line of the manifest. A later line for a path replaces an earlier one.
type record struct {
	Path   string `json:"path"`
	Study  string `json:"study"`
	Format Format `json:"format"`
	// Size and CRC tell whether somebody has changed the file since.
	Size int    `json:"size"`
	CRC  uint32 `json:"crc"`
}

func (r record) holds(content []byte) bool {
	return r.Size == len(content) && r.CRC == crc32.ChecksumIEEE(content)
}

type manifest map[string]record

// parseManifest skips a line that it cannot read, such as one cut short by a
// crash: its file then counts as somebody else's, which is the safe side.
func parseManifest(text []byte) manifest {
	m := manifest{}
	for line := range bytes.Lines(text) {
		if r := (record{}); json.Unmarshal(line, &r) == nil && r.Path != "" {
			m[r.Path] = r
		}
	}
	return m
}

func (m manifest) paths() []string { return slices.Sorted(maps.Keys(m)) }

func (m manifest) encode() []byte {
	var text bytes.Buffer
	for _, path := range m.paths() {
		_ = json.NewEncoder(&text).Encode(m[path]) // a record always encodes
	}
	return text.Bytes()
}
