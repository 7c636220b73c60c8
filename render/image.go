package render

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"mkreport/render/internal/markup"
)

// loneImage returns the image that is all of a paragraph, if it has a caption or a label.
func (c *composer) loneImage(paragraph ast.Node) *ast.Image {
	image, ok := paragraph.FirstChild().(*ast.Image)
	if !ok || !image.HasChildren() && markup.AttributesOf(image).ID == "" {
		return nil
	}
	for rest := image.NextSibling(); rest != nil; rest = rest.NextSibling() {
		if text, isText := rest.(*ast.Text); rest.Kind() != ast.KindString && (!isText || text.Segment.Len() > 0) {
			return nil
		}
	}
	return image
}

func (c *composer) imageFigure(image *ast.Image) ast.Node {
	c.resolveInlines(image, false)
	node := &figure{float: c.newFloat(figureKind, c.labelOf(image), ""), picture: c.picture(image)}
	node.caption = adopt(&run{}, image)
	return node
}

// picture loads an image whose description is resolved.
func (c *composer) picture(image *ast.Image) *picture {
	at, attributes := c.tape.place(image.Pos()), markup.AttributesOf(image).Values
	node := &picture{alt: cmp.Or(c.plain([]byte(attributes["fig-alt"]), true), plainText(image)), width: attributes["width"]}
	if unit := strings.TrimLeft(node.width, "0123456789."); node.width != "" {
		if unit == node.width || !slices.Contains([]string{"", "%", "px", "em", "cm", "mm", "in"}, unit) {
			c.failf(at, "cannot read the width %q; write it as in {width=60%%} or {width=8cm}", node.width)
		} else if unit == "" {
			node.width += "px"
		}
	}
	c.countAddress(image, image.Destination, nil)
	var err error
	if node.file, err = c.loadImage(at, c.plain(image.Destination, true)); err != nil {
		c.fail(at, err)
	}
	return node
}

func (c *composer) loadImage(at place, address string) (*attachment, error) {
	if strings.Contains(address, ":") || strings.HasPrefix(address, "/") {
		return nil, fmt.Errorf("the image %q is not part of the study, and a page loads nothing from elsewhere; save it beside the report and give its relative path", address)
	}
	if unescaped, err := url.PathUnescape(address); err == nil {
		address = unescaped
	}
	name := path.Join(c.doc.ImageDir, address)
	extension := strings.ToLower(path.Ext(name))
	subtype := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".svg": "svg+xml"}[extension]
	switch {
	case !fs.ValidPath(name) || c.doc.Files == nil:
		return nil, fmt.Errorf("the image %q lies outside the study's folder; move it inside", address)
	case subtype == "":
		return nil, fmt.Errorf("%q is not an image that a page can show; use PNG, JPEG, GIF, WebP or SVG", address)
	}
	info, err := fs.Stat(c.doc.Files, name)
	if err == nil {
		c.grow(at, int(info.Size()/3*4)) // in base 64, at each use
		if c.images[name] != nil {
			return c.images[name], nil
		}
	}
	file := &attachment{name: "image-" + strconv.Itoa(len(c.images)+1) + extension, mediaType: "image/" + subtype}
	if err == nil {
		file.content, err = fs.ReadFile(c.doc.Files, name)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the image %q: %w", address, err)
	}
	c.images[name] = file
	return file, nil
}
