package work

import (
	"context"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// ValueOf reads a secret's value, with the errors of Key.
func (a *Accounts) ValueOf(ctx context.Context, row db.Secret) (secret.Value, error) {
	return a.Item(ctx, fmt.Sprintf("The secret “%s”", row.Name), row.KeyID, row.KeyStore)
}
