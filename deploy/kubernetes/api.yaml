apiVersion: v1
kind: Service
metadata: { name: caddie-api }
spec:
  selector: { app: caddie-api }
  ports: [{ port: 80, targetPort: 8000 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: caddie-api }
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  selector:
    matchLabels: { app: caddie-api }
  template:
    metadata:
      labels: { app: caddie-api }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "8000" }
    spec:
      enableServiceLinks: false # they would add CADDIE_* variables
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: api
          image: caddie
          args: [api, --host, 0.0.0.0]
          env:
            - name: REDIS_PASSWORD
              valueFrom: { secretKeyRef: { name: caddie, key: redis-password } }
            - { name: CADDIE_REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@caddie-redis:6379/0" }
            - name: CADDIE_API_KEYS
              valueFrom: { secretKeyRef: { name: caddie, key: api-keys } }
            - { name: CADDIE_QUESTION_SLOTS, value: "2" }
            # A pod that is told to stop still gets requests, until every node has heard that it is leaving.
            - { name: CADDIE_DRAIN_SECONDS, value: "10" }
          ports: [{ containerPort: 8000 }]
          resources:
            requests: { cpu: "2", memory: 512Mi }
            limits: { memory: 2Gi }
          # Not /readyz/jobs: a replica that has lost Redis still answers questions.
          readinessProbe:
            httpGet: { path: /readyz, port: 8000 }
          livenessProbe:
            httpGet: { path: /healthz, port: 8000 }
            initialDelaySeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      volumes: [{ name: tmp, emptyDir: {} }]
