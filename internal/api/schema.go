package api

import (
	"path"
	"reflect"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/transfer"
)

// configureHuma sets huma's package-level options.
var configureHuma = sync.OnceFunc(func() {
	huma.DefaultArrayNullable = false
	huma.NewError = decodingProblem
})

func newSchemas() huma.Registry {
	schemas := huma.NewMapRegistry("#/components/schemas/", schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[optional.Field[string]](), reflect.TypeFor[*string]())
	schemas.RegisterTypeAlias(reflect.TypeFor[optional.Field[column.Time]](), reflect.TypeFor[*time.Time]())
	schemas.RegisterTypeAlias(reflect.TypeFor[run.Woken](), reflect.TypeFor[wakeReply]())
	schemas.RegisterTypeAlias(reflect.TypeFor[transfer.File](), reflect.TypeFor[packageFile]())
	return schemas
}

// wakeReply describes run.Woken.
type wakeReply struct{}

func (wakeReply) Schema(schemas huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{
		schemas.Schema(reflect.TypeFor[db.Run](), true, ""), schemas.Schema(reflect.TypeFor[run.Skipped](), true, ""),
	}}
}

var schemaNames = map[reflect.Type]string{
	reflect.TypeFor[db.Goal]():            "GoalSummary",
	reflect.TypeFor[db.Project]():         "ProjectSummary",
	reflect.TypeFor[db.ListManagersRow](): "Manager",
	reflect.TypeFor[run.OnIssue]():        "IssueRun",
}

// schemaName puts the package before a name of one word, such as Change, which says too little alone.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if name, renamed := schemaNames[t]; renamed {
		return name
	}
	name := huma.DefaultSchemaNamer(t, hint)
	prefix := path.Base(t.PkgPath())
	if prefix == "task" {
		prefix = "issue"
	}
	oneWord := len(name) > 0 && !strings.ContainsFunc(name[1:], unicode.IsUpper)
	if !oneWord || t.Name() == "" || prefix == "db" || prefix == "api" || strings.EqualFold(name, prefix) {
		return name
	}
	return strings.ToUpper(prefix[:1]) + prefix[1:] + name
}

// finishSchemas says two things that tags cannot: unknown members of a request are ignored, as
// Paperclip's clients expect, and a reply's pointer to a record may be null.
func finishSchemas(schemas huma.Registry) {
	for name, schema := range schemas.Map() {
		schema.AdditionalProperties = nil
		for _, field := range reflect.VisibleFields(schemas.TypeFromRef("#/components/schemas/" + name)) {
			member := field.Tag.Get("json")
			if property := schema.Properties[member]; property != nil && property.Ref != "" && field.Type.Kind() == reflect.Pointer {
				schema.Properties[member] = &huma.Schema{AnyOf: []*huma.Schema{property, {Type: "null"}}}
			}
		}
	}
}
