package deliver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/debrief-dev/debrief/internal/config"
	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/textfile"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/jobs/decide"
	"github.com/debrief-dev/debrief/writers/github"
)

// repository is the repository on GitHub. It is reached only when there is work for it.
type repository struct {
	w      *jobs.Workspace
	client *github.Client
}

func (r *repository) connect(ctx context.Context) (err error) {
	if r.client != nil {
		return nil
	}
	settings := r.w.Config.GitHub
	key := []byte(os.Getenv("GITHUB_APP_PRIVATE_KEY"))
	if settings.AppKey != "" {
		if key, err = textfile.Read(r.w.Config.Path(settings.AppKey)); err != nil {
			return fmt.Errorf("read github.app_key: %w", err)
		}
	}
	r.client, err = github.Connect(ctx, github.Options{URL: settings.Endpoint(), Repo: settings.Repo, Base: settings.Base, Labels: settings.Labels,
		Draft: settings.Draft, Token: cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN")), AppID: settings.AppID, AppKey: key})
	return err
}

// quotes reports whether people's words may go to the repository.
func (r *repository) quotes(ctx context.Context) (bool, error) {
	if setting := r.w.Config.GitHub.Quotes; setting != config.QuotesAuto {
		return setting == config.QuotesOn, nil
	}
	err := r.connect(ctx)
	return err == nil && !r.client.Public, err
}

func pullRoute(r *repository) route {
	settings := r.w.Config.GitHub
	return route{kind: domain.ActionPullRequest, service: "GitHub", destination: strings.ToLower(settings.Repo), maxOpen: settings.MaxOpen,
		setting: "github.max_open", parcels: r.pullParcels, takeBack: r.withdrawPull, listen: r.listenToPull}
}

func (r *repository) pullParcels(ctx context.Context, actions map[string]domain.Action) (parcels []parcel, err error) {
	proposals, err := r.w.Store.Proposals(ctx, domain.KindSkill)
	if err != nil {
		return nil, err
	}
	for _, p := range proposals {
		if !sendable(p) || (p.State != domain.Proposed && actions[p.ID].Receipt.Standing == "") {
			continue
		}
		next, err := r.pullParcel(ctx, p, actions[p.ID], func(evidence github.Evidence) offer { return skillOffer(r.w.Config, p, evidence) })
		if err != nil {
			return nil, err
		}
		parcels = append(parcels, next)
	}
	return parcels, nil
}

func (r *repository) pullParcel(ctx context.Context, p domain.Proposal, action domain.Action, word func(github.Evidence) offer) (parcel, error) {
	evidence, err := evidenceOf(ctx, r.w, p)
	if err != nil {
		return parcel{}, err
	}
	lost, err := lostQuotes(ctx, r.w, action)
	// Whether the repository is public is learned only when there is something to send.
	evidence.Quotes = true
	next := parcel{subject: p.ID, resend: lost, version: word(evidence).version() + r.w.Config.GitHub.Quotes}
	worded := func(ctx context.Context) (_ offer, err error) {
		evidence.Quotes, err = r.quotes(ctx)
		return word(evidence), err
	}
	next.contents = func(ctx context.Context) (Contents, error) {
		o, err := worded(ctx)
		return o.contents(), err
	}
	next.send = func(ctx context.Context, action *domain.Action) error {
		o, err := worded(ctx)
		if err != nil {
			return err
		}
		return r.sendPull(ctx, action, o, lost)
	}
	if decided := cmp.Or(action.Receipt.Standing, domain.StandingOpen) != domain.StandingOpen; decided {
		next.version = action.Wanted
		next.contents = func(context.Context) (Contents, error) { return Contents{}, nil }
	}
	return next, err
}

// lostQuotes reports whether an effect holds words that have since been erased or made private.
func lostQuotes(ctx context.Context, w *jobs.Workspace, action domain.Action) (bool, error) {
	if len(action.Receipt.Quoted) == 0 {
		return false, nil
	}
	turns, err := shareable(ctx, w, action.Receipt.Quoted)
	return len(turns) < len(action.Receipt.Quoted), err
}

func (r *repository) sendPull(ctx context.Context, action *domain.Action, o offer, lost bool) error {
	pull, err := r.lookAtPull(ctx, action)
	if err != nil {
		return err
	}
	if lost {
		if err := r.client.Scrub(ctx, o.change.Branch, pull); err != nil {
			return err
		}
		action.Receipt.Quoted = nil
		if pull, err = r.lookAtPull(ctx, action); err != nil {
			return err
		}
	}
	if pull.Number != 0 && pull.Standing != domain.StandingOpen {
		return nil
	}
	action.Receipt.Quoted = domain.Set(action.Receipt.Quoted, o.quoted)
	if err := push(ctx, r.client, o.change, action); err != nil {
		return err
	}
	if pull.Number == 0 {
		if pull, err = r.client.Open(ctx, o.change.Branch, o.text); err != nil {
			return holding(err)
		}
		if err := r.notePull(ctx, action, pull); err != nil {
			return err
		}
	} else if err := r.client.Reword(ctx, pull, o.text); err != nil {
		return err
	}
	return r.client.Label(ctx, pull)
}

func (r *repository) findPull(ctx context.Context, action *domain.Action) (github.Pull, error) {
	if err := r.connect(ctx); err != nil {
		return github.Pull{}, err
	}
	return r.client.Find(ctx, branchOf(action.Subject), action.Receipt.Number)
}

// lookAtPull finds an action's pull request, and acts on what people have done with it.
func (r *repository) lookAtPull(ctx context.Context, action *domain.Action) (github.Pull, error) {
	pull, err := r.findPull(ctx, action)
	if err != nil {
		return pull, err
	}
	return pull, r.notePull(ctx, action, pull)
}

// notePull takes only a change of standing as a decision, so that a closed pull request does not undo a later approval.
func (r *repository) notePull(ctx context.Context, action *domain.Action, pull github.Pull) error {
	p, exists, err := subjectOf(ctx, r.w, action)
	if err != nil {
		return err
	}
	if exists {
		if err := r.decideSkill(ctx, p, action.Receipt, pull); err != nil {
			return err
		}
	}
	if pull.Number == 0 {
		action.Sent = ""
	}
	action.Receipt.Standing, action.Receipt.Number, action.Receipt.URL = pull.Standing, pull.Number, pull.URL
	return nil
}

func (r *repository) decideSkill(ctx context.Context, p domain.Proposal, last domain.Receipt, pull github.Pull) (err error) {
	var address string
	if pull.Standing == domain.StandingOpen {
		address = pull.URL
	}
	if err := r.w.Store.SetPullRequest(ctx, p.ID, address); err != nil || pull.Standing == last.Standing {
		return err
	}
	decision := decide.Decision{ID: p.ID, Via: domain.ViaPullRequest}
	switch {
	case pull.Standing == domain.StandingMerged && pull.Head == last.Commit && last.Words == domain.Digest(proposedText(p)):
		decision.Verb = decide.Approve
	case pull.Standing == domain.StandingMerged:
		if decision, err = mergedDecision(ctx, r.w, r.client, pull.Head, p); err != nil {
			return err
		}
	case pull.Standing == domain.StandingClosed:
		decision.Verb = decide.Reject
	case pull.Standing == domain.StandingOpen && last.Standing == domain.StandingClosed:
		decision.Verb = decide.Reopen
	default:
		return nil
	}
	decision.By = pull.MergedBy
	return apply(ctx, r.w, decision)
}

func (r *repository) listenToPull(ctx context.Context, action *domain.Action) error {
	pull, err := r.lookAtPull(ctx, action)
	if err != nil || pull.Standing != domain.StandingOpen {
		return err
	}
	return r.revise(ctx, action)
}

func (r *repository) withdrawPull(ctx context.Context, action *domain.Action) error {
	pull, err := r.findPull(ctx, action)
	if err != nil {
		return err
	}
	if err := r.client.Withdraw(ctx, branchOf(action.Subject), pull); err != nil {
		return err
	}
	return r.w.Store.SetPullRequest(ctx, action.Subject, "")
}
