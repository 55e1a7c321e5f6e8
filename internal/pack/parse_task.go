package pack

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

var assetLinks = regexp.MustCompile(`/api/assets/[0-9a-f-]{36}/content`)

func (p *parser) readWork(name string) error {
	page, head, err := p.readPage("Task", name)
	if err != nil {
		return err
	}
	work := Work{Page: described(page, head), Assignee: string(head.Assignee), Project: string(head.Project)}
	if head.Recurring || p.extras["routines"][page.Slug] != nil {
		routine := Routine{Work: work}
		if err := extend(p, "tasks", "Routine", page, &routine); err != nil {
			return err
		}
		err := extend(p, "routines", "Routine", page, &routine)
		p.Routines = append(p.Routines, routine)
		return err
	}
	task := Task{Work: work}
	if err := extend(p, "tasks", "Task", page, &task); err != nil {
		return err
	}
	if err := p.readDocuments(&task); err != nil {
		return err
	}
	p.attachShownAssets(&task)
	err = p.readAttachments(&task)
	p.Tasks = append(p.Tasks, task)
	return err
}

func (p *parser) readDocuments(task *Task) error {
	var present []Document
	for _, document := range task.Documents {
		name, inside := within(".", document.Path)
		if !inside {
			return errLeaves(document.Path)
		}
		if _, found := p.files[name]; !found {
			p.note("Task %s: the document %s is left out, as its file is not in the package.", clip(task.Name), clip(document.Key))
			continue
		}
		var err error
		if document.Body, err = p.text(name); err != nil {
			return err
		}
		present = append(present, document)
	}
	task.Documents = present
	return nil
}

// attachShownAssets makes each image that a task's texts show one of its attachments.
func (p *parser) attachShownAssets(task *Task) {
	if len(p.assets) == 0 {
		return
	}
	task.Rewrite(func(markdown string) string {
		return assetLinks.ReplaceAllStringFunc(markdown, func(link string) string {
			shown, listed := p.assets[link]
			if !listed {
				return link
			}
			at := slices.IndexFunc(task.Attachments, func(attached Attachment) bool { return attached.SHA256 == shown.SHA256 })
			if at < 0 {
				at = len(task.Attachments)
				task.Attachments = append(task.Attachments, Attachment{Blob: Blob{SHA256: shown.SHA256, ContentType: shown.ContentType}, Name: shown.Name})
			}
			if task.Attachments[at].Link == "" {
				task.Attachments[at].Link = link
			}
			return task.Attachments[at].Link
		})
	})
}

func (p *parser) readAttachments(task *Task) error {
	var present []Attachment
	for _, attached := range task.Attachments {
		attached.SHA256 = strings.ToLower(attached.SHA256)
		name := blobPath(attached.SHA256)
		if _, found := p.files[name]; !found {
			p.note("Task %s: the attachment %s is left out, as its file is not in the package.", clip(task.Name), clip(attached.Name))
			continue
		}
		var err error
		if attached.Content, err = p.use(name); err != nil {
			return err
		}
		if !p.verified[name] && hashOf(attached.Content) != attached.SHA256 {
			return fault.New(fault.Refused, "The attachment %s is damaged: %s does not have the hash that it is named by.", clip(attached.Name), clip(name))
		}
		p.verified[name], attached.ByteSize = true, int64(len(attached.Content))
		present = append(present, attached)
	}
	task.Attachments = present
	return nil
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
