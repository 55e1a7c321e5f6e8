package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/atomicfile"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// MaxAttachmentBytes is the size of the largest attachment.
const MaxAttachmentBytes = 100 << 20

// ErrAttachmentTooLarge names the limit.
var ErrAttachmentTooLarge = fault.New(fault.TooLarge, "An attachment can be at most 100 MB.")

// Attachment is an attachment as the API shows it.
type Attachment struct {
	db.Attachment
	AssetID      string `json:"assetId"`
	ContentPath  string `json:"contentPath"`
	DownloadPath string `json:"downloadPath"`
}

// Upload is a file on its way in. Its name is only ever shown, never used as a path.
type Upload struct {
	Name        string
	ContentType string
	Content     io.Reader
	// Accept, if set, runs in the transaction that records the file. Its error leaves no attachment.
	Accept func(*store.Tx, Attachment) error
}

// Attach is for anyone in the company. The file is on disk before its record commits, and no
// transaction is open while it arrives.
func Attach(ctx context.Context, data *store.Store, dir datadir.Dir, by actor.Actor, companyID, reference string, upload Upload) (Attachment, error) {
	issue, err := store.Value(ctx, data.Read, func(tx *store.Tx) (db.Issue, error) {
		if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
			return db.Issue{}, err
		}
		issue, err := Find(ctx, tx, by, reference)
		return issue, store.NotFound(err, issue.CompanyID == companyID, "Issue")
	})
	if err != nil {
		return Attachment{}, err
	}
	root, err := datadir.OpenRoot(dir.Attachments())
	if err != nil {
		return Attachment{}, err
	}
	defer func() { _ = root.Close() }()

	row := db.Attachment{
		ID: store.NewID(), CompanyID: companyID, IssueID: issue.ID, ContentType: upload.ContentType,
		OriginalFilename: text.Clip(strings.ToValidUTF8(cmp.Or(upload.Name, "file"), "\uFFFD"), 255),
		CreatedByAgentID: by.AsAgent(), CreatedByUserID: by.AsUser(),
	}
	hash := sha256.New()
	row.ByteSize, err = atomicfile.Write(root, row.ID, io.TeeReader(io.LimitReader(upload.Content, MaxAttachmentBytes+1), hash))
	row.Sha256 = hex.EncodeToString(hash.Sum(nil))
	if err == nil && row.ByteSize > MaxAttachmentBytes {
		err = ErrAttachmentTooLarge
	}
	if err == nil {
		err = data.Write(ctx, func(tx *store.Tx) error {
			row.CreatedAt = tx.Now
			if err := tx.InsertAttachment(ctx, db.InsertAttachmentParams(row)); err != nil {
				return err
			}
			if err := logAttachment(ctx, tx, by, "issue.attachment_added", row); err != nil || upload.Accept == nil {
				return err
			}
			return upload.Accept(tx, showAttachment(row))
		})
	}
	if err != nil {
		_ = root.Remove(row.ID)
		return Attachment{}, err
	}
	return showAttachment(row), nil
}

// Attachments is for anyone in the company.
func Attachments(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) ([]Attachment, error) {
	issue, err := Find(ctx, tx, by, reference)
	if err != nil {
		return nil, err
	}
	rows, err := tx.ListAttachments(ctx, issue.ID)
	shown := make([]Attachment, len(rows))
	for i, row := range rows {
		shown[i] = showAttachment(row)
	}
	return shown, err
}

// FindAttachment is for anyone in the company.
func FindAttachment(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Attachment, error) {
	row, err := tx.GetAttachment(ctx, id)
	return row, store.NotFound(err, by.Sees(row.CompanyID), "Attachment")
}

// OpenAttachment opens an attachment's contents.
func OpenAttachment(dir datadir.Dir, row db.Attachment) (*os.File, error) {
	file, err := os.OpenInRoot(dir.Attachments(), row.ID)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "The file of %s is no longer in the data folder.", row.OriginalFilename)
	}
	return file, err
}

// DeleteAttachment is for the board and for the agent that added it.
func DeleteAttachment(ctx context.Context, tx *store.Tx, dir datadir.Dir, by actor.Actor, id string) error {
	row, err := FindAttachment(ctx, tx, by, id)
	if err != nil {
		return err
	}
	if by.IsAgent() && !optional.Is(row.CreatedByAgentID, by.AgentID) {
		return fault.New(fault.Forbidden, "An agent can remove only its own attachments.")
	}
	if err := tx.DeleteAttachment(ctx, id); err != nil {
		return err
	}
	tx.AfterCommit(func() {
		if err := os.Remove(filepath.Join(dir.Attachments(), row.ID)); err != nil {
			slog.Warn("a removed attachment's file stays on disk", "error", err)
		}
	})
	return logAttachment(ctx, tx, by, "issue.attachment_removed", row)
}

func logAttachment(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Attachment) error {
	issue, err := tx.GetIssue(ctx, row.IssueID)
	if err != nil {
		return err
	}
	return log(ctx, tx, by, action, issue, column.Object{"attachmentId": row.ID, "originalFilename": row.OriginalFilename})
}

func showAttachment(row db.Attachment) Attachment {
	content := "/api/attachments/" + row.ID + "/content"
	return Attachment{Attachment: row, AssetID: row.ID, ContentPath: content, DownloadPath: content + "?download=1"}
}
