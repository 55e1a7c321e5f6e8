package outpost

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scratch"
	"github.com/paperclip-desktop/paperclip-desktop/internal/workdir"
)

type server struct {
	session *yamux.Session
	search  *hostenv.SearchPath
	info    Info
	records runnerd.Records
}

// Serve is the outpost. It returns once the link has closed or ctx has ended, and no process that it started is left.
func Serve(ctx context.Context, link io.ReadWriteCloser, base string, patience time.Duration) (err error) {
	hostenv.EraseProviderKeys()
	s := &server{search: hostenv.NewSearchPath(), info: Info{IsRoot: os.Geteuid() == 0}}
	if s.info.Base, err = prepareBase(base); err != nil {
		return err
	}
	if s.records, err = runnerd.OpenRecords(filepath.Join(s.info.Base, "runs")); err != nil {
		return err
	}
	var removeScratch func()
	if s.info.Scratch, removeScratch, err = scratch.Folder(); err != nil {
		return err
	}
	defer removeScratch()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	s.info.Origin = "http://" + listener.Addr().String()

	if _, err := io.WriteString(link, "\n"+greeting+protocolVersion+"\n"); err != nil {
		return err
	}
	if s.session, err = yamux.Server(abandonable(link), sessionConfig(patience)); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = s.session.Close() })
	var working sync.WaitGroup
	defer working.Wait()
	defer cancel()
	go s.forward(listener)
	working.Go(func() { pruneMirrors(s.info.Base) })
	for {
		stream, err := s.session.AcceptStream()
		if err != nil {
			return nil
		}
		working.Go(func() { s.answer(ctx, stream) })
	}
}

// abandonable lets a session close although a read or write of the link is stuck, as one of a
// standard stream is when the other end has gone silent.
func abandonable(link io.ReadWriteCloser) io.ReadWriteCloser {
	near, far := net.Pipe()
	go func() { _, _ = io.Copy(far, link); _ = far.Close() }()
	go func() { _, _ = io.Copy(link, far); _, _ = far.Close(), link.Close() }()
	return near
}

func prepareBase(base string) (string, error) {
	if err := os.MkdirAll(base, 0o700); err != nil {
		return "", err
	}
	absolute, err := filepath.Abs(base)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func (s *server) forward(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			stream, err := s.session.OpenStream()
			if err != nil {
				return
			}
			go func() { _, _ = io.Copy(stream, conn); _ = stream.Close() }()
			_, _ = io.Copy(conn, stream)
		}()
	}
}

// frames sends what is written to it as a download.
type frames struct{ *gob.Encoder }

func (f frames) Write(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	return len(data), f.Encode(frame{Data: data})
}

func (s *server) answer(ctx context.Context, stream *yamux.Stream) {
	defer stream.Close()
	// Given a reader of bytes, gob takes no more than its value, so the upload can follow.
	upload, download := bufio.NewReader(stream), frames{gob.NewEncoder(stream)}
	var asked request
	if gob.NewDecoder(upload).Decode(&asked) != nil {
		return
	}
	if asked.Op == opSupervise {
		s.supervise(asked.Series, upload, stream)
		return
	}
	answered, err := s.perform(ctx, asked, upload, download)
	if err != nil {
		answered = reply{Failure: err.Error(), Missing: asked.Op == opRead && errors.Is(err, os.ErrNotExist)}
	}
	// The app reads nothing until it has sent everything.
	_, _ = io.Copy(io.Discard, upload)
	_ = download.Encode(frame{Reply: &answered})
}

func (s *server) perform(ctx context.Context, asked request, upload io.Reader, download io.Writer) (answered reply, err error) {
	switch asked.Op {
	case opHello:
		answered.Info = s.describe(ctx)
	case opTakeOver:
		err = s.records.Sweep(asked.Series)
	case opProvide:
		answered.Path, err = s.provide(ctx, asked.Program, asked.Folder, download)
	case opSurvey:
		return s.survey(ctx, asked)
	case opApply:
		err = s.apply(ctx, asked, upload)
	case opPack:
		err = s.pack(asked, download)
	case opFollow:
		err = s.follow(ctx, asked, upload)
	case opBundle:
		err = s.bundle(ctx, asked, download)
	case opRead:
		var content []byte
		if content, err = workdir.Folder(asked.Folder).ReadFile(ctx, asked.Path); err == nil {
			_, err = download.Write(content)
		}
	case opWrite:
		var content []byte
		// The size tells a whole upload from one that a lost link cut short.
		if content, err = io.ReadAll(upload); err == nil && int64(len(content)) != asked.Manifest[asked.Path].Size {
			err = io.ErrUnexpectedEOF
		}
		if err == nil {
			err = workdir.Folder(asked.Folder).WriteFile(ctx, asked.Path, content)
		}
	default:
		err = fmt.Errorf("unknown request %d", asked.Op)
	}
	return answered, err
}

func (s *server) variables(ctx context.Context) map[string]string {
	variables := hostenv.Allowed()
	variables["PATH"] = s.search.Value(ctx)
	return variables
}

func (s *server) describe(ctx context.Context) Info {
	info := s.info
	info.Variables = s.variables(ctx)
	for _, tool := range []string{"git", "curl", "npm"} {
		if _, err := s.search.Find(ctx, tool, ""); err != nil {
			info.Lacks = append(info.Lacks, tool)
		}
	}
	return info
}

// supervise starts this same program as an ordinary supervisor. The end of the stream is then the end of its run.
func (s *server) supervise(series string, in io.Reader, out io.Writer) {
	record, err := s.records.Add(series)
	if err != nil {
		return
	}
	defer record.Remove()
	self, err := os.Executable()
	if _, statErr := os.Stat("/proc/self/exe"); statErr == nil {
		// Another run may have replaced the file since.
		self, err = "/proc/self/exe", nil
	}
	supervisor := &exec.Cmd{Path: self, Args: []string{os.Args[0]}, Dir: "/", Env: []string{record.Mark.Variable()}, Stdout: out}
	link, linkErr := supervisor.StdinPipe()
	if errors.Join(err, linkErr) != nil || supervisor.Start() != nil {
		return
	}
	record.Mark.Attach(supervisor.Process.Pid)
	go func() { _, _ = io.Copy(link, in); _ = link.Close() }()
	if supervisor.Wait() != nil {
		record.End()
	}
}
